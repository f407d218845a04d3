"""Which members of the larger classes are public, and words for what has no docstring. `api_reference` reads it."""

# By heading: the class, and its members. A line is some names, or one name, " - " and its words.
MEMBERS = {
    "World": (
        "engine.osrs.world:OsrsWorld",
        """
        kind - `"osrs"` or `"blocks"`. Both kinds have the members of this table, and close at the end of a `with`.
        path: Path - Its file or folder.
        layers: dict[str, Layer] - Every layer by name. Each is also an attribute.
        markers: Markers - Its spawns, zones and triggers.
        warnings - What could not be read so far, each with its remedy.
        edit begin_edit
        finish_edit - Ends what `begin_edit` opened, as one undo step.
        cancel_edit - Takes back what `begin_edit` opened.
        undo redo modified save save_as close
        name_of - What an object or a tile is called.
        remove - Takes away an object from `objects()` or `place()`.
        remove_rows - Takes away the objects that have these handles.
        problems query columns entity spawn spawn_many set_ambience
        copy cut copy_objects paste fitted
        lacking - What a prefab names that this world does not have.
        paired - A prefab in which mirroring swaps each lopsided object for its twin, where this world has one.
        """,
    ),
    "World: a cache": (
        "engine.osrs.world:OsrsWorld",
        """
        regions
        heights: Layer - Of each tile's south-west corner: absolute, up is positive, and a tile is 128.
        underlays: Layer - A definition's id, or -1.
        overlays: Layer - A definition's id, or -1.
        overlay_shapes: Layer - 0 to 11.
        overlay_rotations: Layer - 0 to 3.
        flags: Layer - Five bits: see [layers](scripts-osrs.md#layers).
        collision: Layer - Read-only [collision words](scripts-osrs.md#collision).
        place objects create_region copy_region save_as_project
        delete_region - Removes a region with all that is on it.
        """,
    ),
    "World: a block map": (
        "engine.blocks.world:BlockWorld",
        """
        size - In cells.
        tiles: Layer - A tile's number, with 0 for empty. A name can be assigned.
        rotations: Layer - 0 to 3.
        tints: Layer - 0xRRGGBBAA.
        flags: Layer - Sixteen bits.
        sky_light: Layer - Read-only, 0 to 15.
        tile_light: Layer - Read-only, 0 to 15.
        light_settings - It can be assigned inside an edit.
        collision - Rays, boxes and spheres against its solids.
        tileset - Its tile set.
        flag_names - By bit.
        root_of - The cell in which the large tile that covers a cell is placed.
        place objects put_tiles refusal move_tile turn_tile tile_box name_flag resize set_tileset reload_changed
        links - Its placements of linked prefabs.
        link link_at unlink remove_link write_back
        move_link - Moves, turns or mirrors a placement.
        """,
    ),
    "Objects": (
        "engine.osrs.placed:PlacedObject",
        """
        id - What `objects()` and `place()` give is a snapshot, and compares by value.
        name - Its definition's or its tile's.
        handle - It names the object for as long as the world is open.
        entity - The live view of it.
        x, y, plane, shape, rotation: int - In a cache.
        x, y, z, rotation, tint: int; offset: Point - In a block map.
        """,
    ),
    "Markers": (
        "engine.world.markers.collection:Markers",
        """
        markers[name], name in markers, len(markers) - Iterating gives them in order of name.
        get - The one of that name, if there is one.
        add change
        remove - Deletes one.
        """,
    ),
    "Prefab": (
        "engine.world.prefab:Prefab",
        """
        size - Of what `copy` or `load_prefab` gave, as layers are indexed.
        turned unmirrored
        save - Writes a prefab file.
        """,
    ),
    "Area": (
        "engine.world.area:Area",
        """
        box - `low` and `high`, as layers are indexed. Selections and `tools.lasso` give areas.
        mask - Which cells of the box belong.
        count - How many do.
        cells - Their (n, 3) indexes.
        """,
    ),
    "Collision": (
        "engine.blocks.collision:Collision",
        "box ray_to_cell ray_to_mesh sweep",
    ),
    "TileSet": (
        "engine.blocks.tileset:TileSet",
        """
        names: Sequence[str] - Of its tiles, in order. It never changes: see [tile sets](tile-sets.md).
        definition - All that its file says of a tile.
        warnings with_properties with_duplicates with_moved
        with_added - With more tiles, at the end unless a place is given.
        without - Without these tiles.
        with_name - With a tile renamed.
        with_kit_size - With another size for a cell of a kit, in the kit's own units.
        with_atlas - With another texture atlas.
        changed_files reloaded save
        """,
    ),
    "Mesh": (
        "engine:Mesh",
        """
        positions - (n, 3) float32, with Y up.
        triangles - (m, 3), counter-clockwise from the front.
        normals, uvs, colours: Array - For each position. Colours are RGBA bytes.
        materials - Each has a `name`, and may have an `image`.
        triangle_materials - For each triangle, a place in `materials`.
        animations - Each has a `name`, `seconds` and (frames, n, 3) `poses`.
        warnings - What could not be read.
        transformed
        """,
    ),
    "Columns": (
        "engine:Columns",
        """
        columns[Component] - One component's fields, each an array with a row for each entity. A look's can be assigned.
        with columns as (first, second) - The same for each component that was asked for, to change in place.
        len(columns) - How many entities there are.
        entities
        """,
    ),
    "Export": (
        "engine:Export",
        """
        world - The world to read.
        options - By name.
        path - Where to write. It, and all that is written beside it, moves into place on success.
        target - Where `path` will end up, for reading the previous output.
        area - The cells to export.
        box - Around them.
        handles - The objects, if a selection chose them.
        objects_only - Whether they were selected without their ground.
        rows progress aside
        warn - Tells the user something at the end.
        """,
    ),
    "Import": (
        "engine:Import",
        """
        world - The world to change. An edit is open.
        options - By name.
        path - The file to read.
        at - As `--at` gives it.
        progress aside
        warn - Tells the user something at the end.
        """,
    ),
    "tools.drawing": ("engine.blocks.tools.drawing", "line box hollow_box fitting draw flood matching replace tint"),
    "App": (
        "editor:App",
        """
        world
        selection - The active world's.
        selected_objects add_system add_component add_tool add_panel add_action
        add_format add_check add_overlay on notify
        """,
    ),
    "Selection": (
        "engine.world.selection:Selection",
        """
        handles: Array - Of the selected objects.
        tile: Index | None - The one selected tile.
        area: Area | None - The selected cells.
        box - Around them.
        set - Selects these and nothing else.
        clear - Selects nothing.
        """,
    ),
    "Camera": (
        "systems:Camera",
        """
        eye - In view space.
        yaw - Radians clockwise from north.
        pitch - Radians below level.
        fov - Vertical, in degrees.
        look_at orbit axes project ray
        move - By a vector.
        turn - By radians.
        """,
    ),
}

# What functions give, whose fields are public.
RESULTS = {
    "engine.blocks.collision.results:Hit": "Where a ray or a sphere was stopped. `object` is None for a tile.",
    "engine.blocks.collision.results:Overlap": "",
    "engine.blocks.prefabs.links:Link": "A placement of a linked prefab. The fields after `size` are not public.",
    "engine.osrs.modelling.importing:ImportedModel": "The new ids, and the size of the model as it was stored.",
    "engine.osrs.tools.paint_patch:Painted": "",
    "engine.osrs.tools.style:Style": "The objects and floors of a [building](tools-osrs.md#build).",
    "engine.world.prefab_world:Lack": "",
    "engine.world.tools.find:Found": "What `find` or `replace` found. `rows` has all its objects in one table.",
    "engine.world.tools.select:Picked": "The objects and the cells.",
    "engine.world.tools.shaping:Shaped": "",
    "engine.world.tools.transform:Moved": "Where the cells are now, and the objects.",
}

# Members of exported classes that are not public.
HIDDEN = {
    *("Filter.names_things", "Filter.rows", "Filter.cells", "Format.suits", "Format.suffix_of"),
    *("Ink.check", "Ink.put", "Marker.checked", "Option.checked", "Problem.order"),
}

NOTES = {
    "App": "The application, as `register(app)` is given it.",
    "Camera": "A perspective camera in view space: Y up, north along -Z, and a tile is one unit.",
    "Export": "What a format's `write` is given.",
    "Floor": "An underlay, an overlay or a block map's tile, to find or replace. `layer` is the layer's name.",
    "Import": "What a format's `read` is given.",
    "LightSettings": "How a block map is [lit](tools-blocks.md#light).",
    "Marker": "A spawn, zone or trigger. `at` is `(x, y, plane)` in a cache and `(x, y, z)` in a block map.",
    "Mesh": "A model, from `load_model` or `make_mesh`.",
    "Pointer": "The cursor over the viewport: see [tools](plugins.md#tools).",
    "Problem": "What a check finds. `at` is `(x, y, plane)` in a cache and `(x, y, z)` in a block map.",
    "Viewer": "Shows a world in [your own window](plugins.md#a-world-in-your-own-window).",
    "World": "A cache, a project or a block map, from `open_world` or `create_world`.",
    "import_model": "Adds a model and an object that shows it, with the [dialog's choices](tools-osrs.md#new-objects).",
    "load_tileset": "Reads a tile set's file.",
    "raise_ground": "Raises the ground, or lowers it if negative. See the [options](scripts.md#shape-the-ground).",
    "Animated.sequence": "Its id.",
    "Canvas.dots": "A dot at each point.",
    "Canvas.line": "A line through the points. Colours are four numbers from 0 to 1.",
    "Colour.rgba": "As 0xRRGGBBAA.",
    "Look.plane": "In a cache, the plane on whose ground a spawned entity stands.",
    "Look.position": "`(x, y, height above the ground)` in a cache, and `(x, y, z)` in a block map.",
    "Look.rotation": "In quarter turns, with fractions.",
    "Look.scale": "1 is its own size.",
    "Look.tint": "It multiplies its colours.",
    "Look.visible": "Whether it is drawn.",
    "Placement.handle": "It names the object for as long as the world is open.",
    "Placement.name": "Its definition's or its tile's.",
    "Tile.index": "As layers are indexed.",
    "Tool.edit_name": "What the undo step of a gesture is called.",
    "Tool.highlights": "Whether what is under the cursor lights up.",
    "Tool.hint": "For the status bar.",
    "Tool.icon": "A Font Awesome 6 character.",
    "Tool.key": "Its shortcut.",
    "Tool.kinds": "The kinds of world that it works on. None is all.",
    "Tool.name": "Its label.",
    "Tool.steers": "Whether it takes the camera and the keys that fly it.",
}
