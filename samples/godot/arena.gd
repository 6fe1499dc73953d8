extends Node3D
## A spinning box. Space makes a slow frame, and Q quits.

var _box := MeshInstance3D.new()
var _routes := 0
var _needs_route := false


func _ready() -> void:
	var camera := Camera3D.new()
	camera.position = Vector3(0, 2, 6)
	add_child(camera)
	var light := DirectionalLight3D.new()
	light.rotation = Vector3(-0.8, 0.5, 0)
	add_child(light)
	_box.mesh = BoxMesh.new()
	add_child(_box)
	Performance.add_custom_monitor("Routes", func() -> int: return _routes)
	print("The arena is ready")


func _exit_tree() -> void:
	Performance.remove_custom_monitor("Routes")


func _process(seconds: float) -> void:
	var zone := Visor.zone_begin("spin")
	Visor.zone_text(zone, "one box")
	_box.rotate_y(seconds)
	Visor.zone_end(zone)
	Visor.plot("Angle", _box.rotation_degrees.y)
	if _needs_route:
		_needs_route = false
		find_route()


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed():
		return
	print("Key ", event.as_text())
	if event.keycode == KEY_SPACE:
		_needs_route = true
	elif event.keycode == KEY_Q:
		get_tree().quit()


func find_route() -> void:
	var until := Time.get_ticks_msec() + 600
	var steps := 0
	while Time.get_ticks_msec() < until:
		for step in 1000:
			steps += 1
	_routes += 1
	Visor.message("Found a route in %d steps" % steps)
