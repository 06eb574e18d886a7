"""Draws a scene with OpenGL, on no screen and with no need of a GPU.

Shading is deferred, in three passes: a shadow map, then each pixel's surface, then the light on it.
"""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import numpy as np
from PIL import Image

from train.render import RenderError
from train.render.geometry import Array, affine, blob, vertex_normals
from train.render.materials import Material, Surface
from train.render.motifs import TILES, draw_tiles
from train.render.parts import TEXTURE_WIDTH
from train.render.scene import Scene
from train.render.scenery import SHAPES
from train.render.sensors import COLOUR, SENSORS, THERMAL

try:
    import moderngl
except ImportError as error:
    raise RenderError('The renderer needs the moderngl package: pip install ".[render]"') from error

SHADOW_MAP_SIZE = (448, 448)
VERTEX_LAYOUT = ("3f 3f 3f 4f 2f", "in_position", "in_normal", "in_pattern", "in_edges", "in_cloth")
TEXTURE_UNITS = {"albedos": 0, "normals": 1, "positions": 2, "shadows": 3, "motifs": 4, "tile_ink": 5, "decal_ink": 6}
UNSCALED = np.ones(3)


@dataclass(frozen=True)
class Buffers:
    vertices: moderngl.Buffer
    faces: moderngl.Buffer

    def release(self) -> None:
        self.vertices.release()
        self.faces.release()


@dataclass(frozen=True)
class Item:
    """One mesh to draw."""

    material: Material
    buffers: Buffers
    placement: Array
    pattern_scale: Array  # blocks share unit meshes, but their patterns are measured in metres


class Program:
    """A pair of shaders."""

    def __init__(self, gl: moderngl.Context, vertex_file: str, *fragment_files: str) -> None:
        self._gl = gl
        self._program = gl.program(_source(vertex_file), _source(*fragment_files))
        members = {name: self._program[name] for name in self._program}
        self._uniforms = {name: member for name, member in members.items() if isinstance(member, moderngl.Uniform)}

    def draw(self, buffers: Buffers | None, values: Mapping[str, Any]) -> None:
        """Draw a mesh, or with None cover the picture. Uniforms without a value are 0, never left over."""
        for name, uniform in self._uniforms.items():
            value = values.get(name, 0)
            if isinstance(value, np.ndarray):
                uniform.write(value.astype(np.float32).tobytes(order="F"))
            else:
                uniform.value = value
        if buffers:
            content = [(buffers.vertices, *VERTEX_LAYOUT)]
            array = self._gl.vertex_array(self._program, content, buffers.faces, skip_errors=True)
            array.render()
        else:
            array = self._gl.vertex_array(self._program, [])
            array.render(vertices=3)
        array.release()


class Pipeline:
    """Owns one OpenGL context, which is current only while it works, so that several can exist."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._gl = _open_context()
        with self._gl:
            self._compile_programs()
            self._create_targets()
            self._shapes = {roundness: self._upload_shape(roundness) for roundness in SHAPES}

    def draw(self, scene: Scene) -> Image.Image:
        """The scene in RGB; the channels of an infrared picture are equal."""
        with self._gl, ExitStack() as cleanup:
            items = self._upload(scene, cleanup)
            self._draw_shadows(scene, items)
            self._draw_surfaces(scene, items)
            self._draw_light(scene)
            pixels = self._picture.read(components=4)
        return Image.frombytes("RGB", self._size, pixels, "raw", "RGBX", 0, -1)

    def last_surfaces(self) -> Array:
        """The `Surface` at each pixel (row, column) of the last scene drawn."""
        width, height = self._size
        with self._gl:
            positions = np.frombuffer(self._textures["positions"].read(), dtype=np.float32)
        return positions.reshape(height, width, 4)[::-1, :, 3].astype(np.uint8)

    def _compile_programs(self) -> None:
        gl = self._gl
        self._shadow_program = Program(gl, "mesh.vert", "shadow.frag")
        self._surface_programs = {
            surface: Program(gl, "mesh.vert", "surface_inputs", f"surfaces/{surface.name.lower()}", "surface.frag")
            for surface in Surface
        }
        self._light_programs = {
            sensor: Program(gl, "cover.vert", "light", f"sensors/{sensor}.frag") for sensor in SENSORS
        }

    def _create_targets(self) -> None:
        gl = self._gl
        tiles = draw_tiles()
        self._textures = {
            "albedos": gl.texture(self._size, 4),
            "normals": gl.texture(self._size, 4),
            "positions": gl.texture(self._size, 4, dtype="f4"),
            "shadows": gl.depth_texture(SHADOW_MAP_SIZE),
            "motifs": gl.texture(tiles.size, 1, tiles.tobytes()),
        }
        surface_maps = [self._textures[name] for name in ("albedos", "normals", "positions")]
        self._surfaces = gl.framebuffer(surface_maps, gl.depth_renderbuffer(self._size))
        self._shadows = gl.framebuffer([], self._textures["shadows"])
        self._picture = gl.simple_framebuffer(self._size)
        for name, texture in self._textures.items():
            texture.use(TEXTURE_UNITS[name])

    def _upload_mesh(self, vertices: Array, normals: Array, texture: Array, faces: Array) -> Buffers:
        rows = np.hstack([vertices, normals, texture], dtype=np.float32)
        return Buffers(self._gl.buffer(rows.tobytes()), self._gl.buffer(faces.astype(np.int32).tobytes()))

    def _upload_shape(self, roundness: float) -> Buffers:
        vertices, faces = blob(roundness)
        texture = np.ones((len(vertices), TEXTURE_WIDTH))
        texture[:, :3] = vertices
        return self._upload_mesh(vertices, vertex_normals(vertices, faces), texture, faces)

    def _upload(self, scene: Scene, cleanup: ExitStack) -> list[Item]:
        """People first: whatever they hide then fails the depth test and is never shaded."""
        items = []
        for actor in scene.actors:
            for part in actor.parts:
                buffers = self._upload_mesh(part.vertices, part.normals, part.texture, part.faces)
                cleanup.callback(buffers.release)
                items.append(Item(part.material, buffers, actor.placement, UNSCALED))
        for block in scene.blocks:
            placement = affine(scene.street_turn * block.half_size, scene.street_turn @ block.centre)
            items.append(Item(block.material, self._shapes[block.roundness], placement, block.half_size))
        return items

    def _draw_shadows(self, scene: Scene, items: list[Item]) -> None:
        if scene.sensor == THERMAL:
            return
        self._start_pass(self._shadows)
        projection = scene.lighting.projection
        for item in items:
            if item.material.surface not in (Surface.GROUND, Surface.WALL):
                values = {"projection": projection, "placement": item.placement, "pattern_scale": UNSCALED}
                self._shadow_program.draw(item.buffers, values)

    def _draw_surfaces(self, scene: Scene, items: list[Item]) -> None:
        self._start_pass(self._surfaces)
        shared = TEXTURE_UNITS | {
            "projection": scene.camera.projection,
            "flutter": scene.flutter,
            "infrared": scene.sensor != COLOUR,
            "thermal": scene.sensor == THERMAL,
            "motif_count": len(TILES),
        }
        for item in items:
            values = {"placement": item.placement, "pattern_scale": item.pattern_scale}
            values |= _material_values(item.material, scene.sensor)
            with ExitStack() as cleanup:
                for name, artwork in (("tile_ink", item.material.tile), ("decal_ink", item.material.decal)):
                    if artwork:
                        texture = self._gl.texture(artwork.size, 4, artwork.tobytes())
                        cleanup.callback(texture.release)
                        texture.use(TEXTURE_UNITS[name])
                self._surface_programs[item.material.surface].draw(item.buffers, shared | values)

    def _draw_light(self, scene: Scene) -> None:
        self._picture.use()
        self._gl.disable(moderngl.DEPTH_TEST)
        light = scene.lighting
        values = {
            "eye": scene.camera.position,
            "towards_light": light.orientation[2],
            "light_projection": light.projection,
            "direct": light.direct,
            "ambient": light.ambient,
            "shadow_softness": light.shadow_softness,
            "dapple": light.dapple,
            "gain": light.gain,
            "gamma": light.gamma,
        }
        self._light_programs[scene.sensor].draw(None, TEXTURE_UNITS | values)

    def _start_pass(self, target: moderngl.Framebuffer) -> None:
        target.use()
        target.clear()
        self._gl.enable_only(moderngl.DEPTH_TEST)


def _material_values(material: Material, sensor: str) -> dict[str, Any]:
    look = material.looks[sensor]
    return {
        "surface_number": int(material.surface),
        "main_colour": np.full(3, look.main),
        "second_colour": np.full(3, look.second),
        "tone_range": look.tone_range,
        "ink_strength": look.ink,
        "gloss": material.gloss,
        "seed": material.seed,
        **material.details,
    }


def _open_context() -> moderngl.Context:
    settings: dict[str, Any] = {"backend": "egl"}
    try:
        return moderngl.create_context(require=330, standalone=True, **settings)
    except Exception as error:  # the EGL loader raises nothing more specific
        raise RenderError(
            "The renderer needs OpenGL through EGL. On Debian: apt install libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri"
        ) from error


def _source(*names: str) -> str:
    """The named files of `shaders/` as one shader."""
    return "#version 330\n" + "".join(_read_shader(name) for name in names)


def _read_shader(name: str) -> str:
    """One file, with its `#include "name.glsl"` lines filled in, which GLSL itself cannot do."""
    text = files("train.render").joinpath(f"shaders/{name}.glsl").read_text(encoding="utf-8")
    return re.sub(r'^#include "(.+)\.glsl"$', lambda match: _read_shader(match[1]), text, flags=re.MULTILINE)
