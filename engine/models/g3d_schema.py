"""The tree that libGDX's g3dj and g3db files share. Other keys are ignored."""

from typing import Annotated, Any

from msgspec import Meta, Struct, field

# Vectors sometimes carry a fourth number, which means nothing.
Vector2 = Annotated[tuple[float, ...], Meta(min_length=2)]
Vector3 = Annotated[tuple[float, ...], Meta(min_length=3)]
Quaternion = tuple[float, float, float, float]
# Loose JSON leaves names unquoted, so one made of digits arrives as a number.
Name = str | int | float


class Entry(Struct, rename="camel", kw_only=True):
    pass


class MeshPart(Entry):
    id: Name
    type: str
    indices: Any


class Mesh(Entry):
    attributes: list[str]
    vertices: Any
    parts: list[MeshPart]


class Texture(Entry):
    filename: str
    type: str = ""
    uv_translation: Vector2 = (0.0, 0.0)
    uv_scaling: Vector2 = (1.0, 1.0)


class Material(Entry):
    id: Name
    diffuse: Vector3 = (1.0, 1.0, 1.0)
    opacity: float = 1.0
    textures: tuple[Texture, ...] = ()


class Pose(Entry, kw_only=True):
    translation: Vector3 = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)
    scale: Vector3 = (1.0, 1.0, 1.0)


class Bone(Pose):
    node: Name


class NodePart(Entry):
    meshpartid: Name
    materialid: Name
    bones: tuple[Bone, ...] = ()


class Node(Pose):
    id: Name
    parts: tuple[NodePart, ...] = ()
    children: "tuple[Node, ...]" = ()


class Keyframe(Entry):
    keytime: float = 0.0
    translation: Vector3 | None = None
    rotation: Quaternion | None = None
    scale: Vector3 | None = None


class Key(Entry):
    value: Vector3
    keytime: float = 0.0


class BoneMotion(Entry):
    bone_id: Name
    keyframes: tuple[Keyframe, ...] = ()
    translation: tuple[Key, ...] = ()
    rotation: tuple[Key, ...] = ()
    scale: tuple[Key, ...] = field(name="scaling", default=())


class Animation(Entry):
    id: Name
    bones: tuple[BoneMotion, ...] = ()


class Document(Entry):
    meshes: tuple[Mesh, ...] = ()
    materials: tuple[Material, ...] = ()
    nodes: tuple[Node, ...] = ()
    animations: tuple[Animation, ...] = ()
