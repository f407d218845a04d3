extends SceneTree
## Says what Godot makes of an exported project: where the rays of rays.json stop, and where the walker goes.

var _found := {}


func _initialize() -> void:
	var rays: Array = JSON.parse_string(FileAccess.get_file_as_string("res://rays.json"))
	for file in ["res://tilewright/map.tscn", "res://map.glb"]:
		var scene := await _shown(file)
		_found[file.get_extension()] = rays.map(_cast)
		if scene.has_node("Tiles"):
			_found["drawn"] = _drawn(scene.get_node("Tiles"))
		scene.free()
	var walker: CharacterBody3D = (await _shown("res://main.tscn")).get_node("Walker")
	_found["standing"] = await _place_after(walker, 40)
	var key := InputEventKey.new()
	key.physical_keycode = KEY_W
	key.pressed = true
	Input.parse_input_event(key)
	_found["walked"] = await _place_after(walker, 40)
	FileAccess.open("res://found.json", FileAccess.WRITE).store_string(JSON.stringify(_found))
	quit()


func _shown(file: String) -> Node:
	var scene: Node = load(file).instantiate()
	root.add_child(scene)
	for frame in 3:
		await physics_frame
	return scene


func _cast(ray: Array) -> float:
	var start := Vector3(ray[0], ray[1], ray[2])
	var query := PhysicsRayQueryParameters3D.create(start, start + Vector3(ray[3], ray[4], ray[5]))
	var hit := root.world_3d.direct_space_state.intersect_ray(query)
	return start.distance_to(hit.position) if hit else -1.0


## For each cell: its place, its item's name, and the two corners of its mesh as it stands.
func _drawn(grid: GridMap) -> Array:
	var cells := []
	for cell in grid.get_used_cells():
		var item := grid.get_cell_item(cell)
		var box := Transform3D(grid.get_cell_item_basis(cell), grid.map_to_local(cell)) * grid.mesh_library.get_item_mesh(item).get_aabb()
		cells.append([_list(cell), grid.mesh_library.get_item_name(item), _list(box.position), _list(box.end)])
	return cells


func _place_after(walker: Node3D, frames: int) -> Array:
	for frame in frames:
		await physics_frame
	return _list(walker.position)


func _list(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]
