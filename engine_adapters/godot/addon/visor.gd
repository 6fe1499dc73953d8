class_name Visor
extends Object
## Marks up a game for the Visor profiler. Where Visor is not running, each function does nothing.

enum Severity { TRACE, DEBUG, INFO, WARNING, ERROR, FATAL }

static var _active := Engine.has_meta(&"visor_zone_begin")
static var _zone_begin := _native(&"visor_zone_begin")
static var _zone_end := _native(&"visor_zone_end")
static var _zone_text := _native(&"visor_zone_text")
static var _plot := _native(&"visor_plot")
static var _message := _native(&"visor_message")
static var _section_begin := _native(&"visor_section_begin")
static var _section_end := _native(&"visor_section_end")


static func is_active() -> bool:
	return _active


## Pass the result to [method zone_end] on the same thread, before any [code]await[/code].
static func zone_begin(name: String) -> int:
	return _zone_begin.call(name) if _active else 0


static func zone_end(zone: int) -> void:
	if _active:
		_zone_end.call(zone)


static func zone_text(zone: int, text: String) -> void:
	if _active:
		_zone_text.call(zone, text)


static func plot(name: String, value: float) -> void:
	if _active:
		_plot.call(name, value)


static func message(text: String, severity := Severity.INFO) -> void:
	if _active:
		_message.call(text, severity)


## A stretch of the game. Unlike a zone, it may last for many frames.
static func section_begin(category: String, label: String) -> int:
	return _section_begin.call(category, label) if _active else 0


static func section_end(section: int) -> void:
	if _active:
		_section_end.call(section)


static func _native(name: StringName) -> Callable:
	return Engine.get_meta(name, Callable())
