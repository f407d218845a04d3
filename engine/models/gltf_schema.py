"""The parts of a glTF 2.0 document that we use. Other keys are ignored."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct, field

from tilewright.engine.models.rig import Interpolation

Index = Annotated[int, Meta(ge=0, lt=1 << 32)]
Vector2 = tuple[float, float]
Vector3 = tuple[float, float, float]
Vector4 = tuple[float, float, float, float]
ComponentType = Literal[5120, 5121, 5122, 5123, 5125, 5126]
Item = TypeVar("Item")


def pick(items: list[Item], index: int, kind: str) -> Item:
    if index >= len(items):
        raise ValueError(f"it uses {kind} {index}, which does not exist")
    return items[index]


class Entry(Struct, rename="camel"):
    pass


class Buffer(Entry):
    uri: str | None = None


class BufferView(Entry):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index = 0


class SparseList(Entry):
    buffer_view: Index
    byte_offset: Index = 0
    component_type: ComponentType = 5125


class Sparse(Entry):
    count: Index
    indices: SparseList
    values: SparseList


class Accessor(Entry):
    component_type: ComponentType
    count: Index
    type: str
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Image(Entry):
    name: str = ""
    uri: str | None = None
    buffer_view: Index | None = None


class ImageChoice(Entry):
    source: Index | None = None


class TextureExtensions(Entry):
    webp: ImageChoice = field(name="EXT_texture_webp", default_factory=ImageChoice)


class Texture(ImageChoice):
    extensions: TextureExtensions = field(default_factory=TextureExtensions)


class TextureTransform(Entry):
    offset: Vector2 = (0.0, 0.0)
    rotation: float = 0.0
    scale: Vector2 = (1.0, 1.0)
    tex_coord: Index | None = None


class TextureUseExtensions(Entry):
    transform: TextureTransform = field(name="KHR_texture_transform", default_factory=TextureTransform)


class TextureUse(Entry):
    index: Index
    tex_coord: Index = 0
    extensions: TextureUseExtensions = field(default_factory=TextureUseExtensions)


class BaseColour(Entry):
    factor: Vector4 = field(name="baseColorFactor", default=(1.0, 1.0, 1.0, 1.0))
    texture: TextureUse | None = field(name="baseColorTexture", default=None)


class DiffuseColour(Entry):
    factor: Vector4 = field(name="diffuseFactor", default=(1.0, 1.0, 1.0, 1.0))
    texture: TextureUse | None = field(name="diffuseTexture", default=None)


class MaterialExtensions(Entry):
    diffuse: DiffuseColour | None = field(name="KHR_materials_pbrSpecularGlossiness", default=None)


class Material(Entry):
    name: str = ""
    pbr_metallic_roughness: BaseColour = field(default_factory=BaseColour)
    emissive_factor: Vector3 = (0.0, 0.0, 0.0)
    emissive_texture: TextureUse | None = None
    alpha_mode: str = "OPAQUE"
    double_sided: bool = False
    extensions: MaterialExtensions = field(default_factory=MaterialExtensions)

    @property
    def base(self) -> BaseColour | DiffuseColour:
        return self.extensions.diffuse or self.pbr_metallic_roughness


class Primitive(Entry):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: int = 4
    targets: list[object] = field(default_factory=list)


class Mesh(Entry):
    primitives: list[Primitive]


class Node(Entry):
    children: tuple[Index, ...] = ()
    mesh: Index | None = None
    skin: Index | None = None
    matrix: Annotated[list[float], Meta(min_length=16, max_length=16)] | None = None
    translation: Vector3 = (0.0, 0.0, 0.0)
    rotation: Vector4 = (0.0, 0.0, 0.0, 1.0)
    scale: Vector3 = (1.0, 1.0, 1.0)


class Scene(Entry):
    nodes: tuple[Index, ...] = ()


class Skin(Entry):
    joints: list[Index]
    inverse_bind_matrices: Index | None = None


class Target(Entry):
    path: str
    node: Index | None = None


class Channel(Entry):
    sampler: Index
    target: Target


class Sampler(Entry):
    input: Index
    output: Index
    interpolation: Interpolation = "LINEAR"


class Animation(Entry):
    channels: list[Channel]
    samplers: list[Sampler]
    name: str = ""


class Asset(Entry):
    version: str
    generator: str = ""


class Header(Entry):
    asset: Asset
    extensions_required: tuple[str, ...] = ()
    extensions_used: tuple[str, ...] = ()


class Document(Header):
    scene: Index = 0
    scenes: list[Scene] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)
    meshes: list[Mesh] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)
    textures: list[Texture] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    accessors: list[Accessor] = field(default_factory=list)
    buffer_views: list[BufferView] = field(default_factory=list)
    buffers: list[Buffer] = field(default_factory=list)
    skins: list[Skin] = field(default_factory=list)
    animations: list[Animation] = field(default_factory=list)
