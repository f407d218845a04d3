extends CharacterBody3D
## A click takes the mouse and Esc frees it. WASD walks and Space jumps.
## Tilewright never rewrites this file.

const TURN_A_PIXEL := 0.003

## Speeds and jumps follow this. 1 suits a walker 1.6 metres tall.
@export var pace := 1.0

@onready var _camera: Camera3D = $Camera
@onready var _start: Vector3 = $"../Map".get_meta("start", Vector3.ZERO)


func _ready() -> void:
	position = _start
	rotation_degrees.y = $"../Map".get_meta("facing", 0)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif event is InputEventMouseMotion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		var turn: Vector2 = event.relative * TURN_A_PIXEL
		rotate_y(-turn.x)
		_camera.rotation.x = clampf(_camera.rotation.x - turn.y, -1.5, 1.5)


func _physics_process(delta: float) -> void:
	var wish := Vector3(_held(KEY_D) - _held(KEY_A), 0.0, _held(KEY_S) - _held(KEY_W))
	var walk: Vector3 = basis * wish.normalized() * 3.0 * sqrt(pace)
	velocity = Vector3(walk.x, velocity.y - 12.0 * pace * delta, walk.z)
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = 5.4 * pace
	move_and_slide()
	if position.y < -20.0 * pace:
		position = _start
		velocity = Vector3.ZERO


func _held(key: Key) -> float:
	return 1.0 if Input.is_physical_key_pressed(key) else 0.0
