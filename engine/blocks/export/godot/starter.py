"""What makes the folder a project that runs: its settings, a sun, and somebody to walk about."""

from importlib.resources import files
from typing import TYPE_CHECKING

from tilewright.engine.blocks.export.godot.text import Document, literal, numbers, transform
from tilewright.engine.blocks.grid import MOST_LIGHT
from tilewright.engine.blocks.walking.build import Build

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

PROJECT, MAIN, WALKER = "project.godot", "main.tscn", "walker.gd"
_SUN = (0.8, -0.48, 0.36, 0, 0.6, 0.8, -0.6, -0.64, 0.48, 0, 0, 0)  # high, and to the south-east
_Z_DOWN = (1, 0, 0, 0, 0, -1, 0, 1, 0)
_BY_COLOUR = {"background_mode": 1, "ambient_light_source": 2}


def starter_files(world: "BlockWorld", map_address: str, metres: float) -> dict[str, str]:
    # Textures stay lossless, since compression would smear pixel art.
    textures = {"compress/mode": 0, "detect_3d/compress_to": 0, "mipmaps/generate": True}
    name = world.path.name.split(".")[0].encode(errors="replace").decode()
    settings = (
        f'config_version=5\n\n[application]\n\nconfig/name={literal(name)}\nrun/main_scene="res://{MAIN}"\n\n'
        f"[importer_defaults]\n\ntexture={literal(textures)}\n"
    )
    script = files(__package__).joinpath(WALKER).read_text("utf-8")
    return {PROJECT: settings, MAIN: _main_scene(world, map_address, metres), WALKER: script}


def _main_scene(world: "BlockWorld", map_address: str, metres: float) -> str:
    scene, build = Document(), Build.of(world)
    height, step = build.height * metres, build.step * metres
    sky, ambient = world.light_settings.sky / MOST_LIGHT, world.scenery.volume.ambient / MOST_LIGHT
    air = scene.internal(
        "Environment",
        **_BY_COLOUR,
        background_color=numbers("Color", (0.55 * sky, 0.7 * sky, 0.9 * sky, 1)),
        ambient_light_color=numbers("Color", (1, 1, 1, 1)),
        ambient_light_energy=round(max(ambient, 0.1 + 0.2 * sky), 3),
    )
    sun = {"transform": numbers("Transform3D", _SUN), "light_energy": round(0.8 * sky, 3), "shadow_enabled": True}
    scene.node("Main", "Node3D", None)
    scene.node("Air", "WorldEnvironment", ".", {"environment": air})
    scene.node("Sun", "DirectionalLight3D", ".", sun)
    scene.node("Map", scene.external("PackedScene", map_address), ".")
    script = {"script": scene.external("Script", f"res://{WALKER}"), "pace": round(build.scale * metres, 6)}
    footing = {"floor_max_angle": 0.9, "floor_snap_length": round(step, 6)}
    walker = scene.node("Walker", "CharacterBody3D", ".", footing | script)
    # The body begins at the height of a step, and a ray holds it up from there, so that it climbs stairs.
    capsule = scene.internal("CapsuleShape3D", radius=round(build.radius * metres, 6), height=round(height - step, 6))
    body = {"transform": transform((0, (height + step) / 2, 0)), "shape": capsule}
    legs = {
        "transform": numbers("Transform3D", (*_Z_DOWN, 0, height / 2, 0)),
        "shape": scene.internal("SeparationRayShape3D", length=round(height / 2, 6)),
    }
    scene.node("Shape", "CollisionShape3D", walker, body)
    scene.node("Legs", "CollisionShape3D", walker, legs)
    scene.node("Camera", "Camera3D", walker, {"transform": transform((0, 0.9 * height, 0)), "near": height / 30})
    return scene.as_scene()
