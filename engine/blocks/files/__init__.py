"""Map and prefab files: ours, and those of Gered King's gdx-tilemap3d."""

MAP_SUFFIX, PREFAB_SUFFIX = ".map.json", ".prefab.json"
