extends RefCounted
## Follows the engine: its phases, monitors, log and scenes. The extension makes one when the game starts.

const Api := preload("visor.gd")
const Functions := preload("functions.gd")
const Log := preload("log.gd")

const MONITORS := {
	"Nodes": Performance.OBJECT_NODE_COUNT,
	"Objects": Performance.OBJECT_COUNT,
	"Draw calls": Performance.RENDER_TOTAL_DRAW_CALLS_IN_FRAME,
	"Primitives": Performance.RENDER_TOTAL_PRIMITIVES_IN_FRAME,
	"Active 2D bodies": Performance.PHYSICS_2D_ACTIVE_OBJECTS,
	"Active 3D bodies": Performance.PHYSICS_3D_ACTIVE_OBJECTS,
	"Orphan nodes": Performance.OBJECT_ORPHAN_NODE_COUNT,
}

var _tree := Engine.get_main_loop() as SceneTree
var _phase: Callable = Engine.get_meta(&"visor_phase")
var _singleton := Api.new()
var _log := Log.new()
var _functions: Functions
var _plotted := {}
var _scene_id := 0
var _section := 0


func _init() -> void:
	Engine.register_singleton(&"Visor", _singleton)
	OS.add_logger(_log)
	RenderingServer.frame_pre_draw.connect(_begin_phase.bind("Render"))
	if _tree != null:
		_tree.physics_frame.connect(_begin_phase.bind("Physics"))
		_tree.process_frame.connect(_begin_phase.bind("Process"))
		_tree.process_frame.connect(_plot_monitors)
		_tree.process_frame.connect(_follow_scene)
		if Engine.has_meta(&"visor_debugger") and Engine.get_meta(&"visor_debugger").is_connection_available():
			_functions = Functions.new(Engine.get_meta(&"visor_debugger").take_connection())
			_tree.process_frame.connect(_functions.read)


func stop() -> void:
	Api.section_end(_section)
	OS.remove_logger(_log)
	Engine.unregister_singleton(&"Visor")
	_singleton.free()


func _begin_phase(name: String) -> void:
	_phase.call(name)


func _plot_monitors() -> void:
	for name: String in MONITORS:
		var value := Performance.get_monitor(MONITORS[name])
		# A 2D game gets no track for 3D bodies.
		if value != 0.0 or name in _plotted:
			_plotted[name] = true
			Api.plot(name, value)
	for name in Performance.get_custom_monitor_names():
		var value: Variant = Performance.get_custom_monitor(name)
		if value is int or value is float:
			Api.plot(name, value)


func _follow_scene() -> void:
	var scene := _tree.current_scene
	var id := scene.get_instance_id() if scene != null else 0
	if id == _scene_id:
		return
	_scene_id = id
	Api.section_end(_section)
	_section = 0
	if scene != null:
		_section = Api.section_begin("Scenes", scene.scene_file_path if scene.scene_file_path else String(scene.name))
