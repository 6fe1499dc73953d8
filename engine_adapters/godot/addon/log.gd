extends Logger
## Makes messages of what the engine and scripts print. Any thread may call it.

const Api := preload("visor.gd")


func _log_message(text: String, error: bool) -> void:
	Api.message(text.trim_suffix("\n"), Api.Severity.ERROR if error else Api.Severity.INFO)


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	backtraces: Array[ScriptBacktrace]
) -> void:
	# For push_error, the engine gives a line of its own source.
	for backtrace in backtraces:
		if not backtrace.is_empty():
			file = backtrace.get_frame_file(0)
			line = backtrace.get_frame_line(0)
			break
	Api.message(
		"%s (%s:%d)" % [rationale if rationale else code, file, line],
		Api.Severity.WARNING if error_type == ERROR_TYPE_WARNING else Api.Severity.ERROR
	)
