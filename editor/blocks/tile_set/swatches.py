"""Small copies of textures, which ImGui holds and draws."""

import numpy as np
from imgui_bundle import imgui

from tilewright.engine.blocks.piece import Picture

SIDE = 64


class Swatches:
    def __init__(self) -> None:
        self._textures: dict[str, imgui.ImTextureData] = {}

    def paint(self, picture: Picture, near: imgui.ImVec2, far: imgui.ImVec2) -> None:
        if picture.key not in self._textures:
            from PIL import Image

            image = Image.fromarray(picture.frames[0])
            method = Image.Resampling.BOX if max(image.size) > SIDE else Image.Resampling.NEAREST
            texture = self._textures[picture.key] = imgui.ImTextureData()
            texture.create(imgui.ImTextureFormat.rgba32, SIDE, SIDE)
            texture.get_pixels_array()[:] = np.asarray(image.resize((SIDE, SIDE), method)).ravel()
            imgui.internal.register_user_texture(texture)
        imgui.get_window_draw_list().add_image(self._textures[picture.key].get_tex_ref(), near, far)
