extends RefCounted
## Plays the engine's debugger, to get the time in each GDScript function, frame by frame.

const MOST_FUNCTIONS := 64
const FIRST_SERVER := 7
const FUNCTION_FIELDS := 5

var _total: Callable = Engine.get_meta(&"visor_total")
var _packets := PacketPeerStream.new()
# By the engine's id: the name, file and line.
var _functions := {}


func _init(connection: StreamPeer) -> void:
	# The largest message that the engine sends.
	_packets.input_buffer_max_size = 8 << 20
	_packets.stream_peer = connection
	EngineDebugger.profiler_enable(&"servers", true, [MOST_FUNCTIONS, false])


func read() -> void:
	while _packets.get_available_packet_count() > 0:
		# A name, a thread and the data.
		var message: Array = _packets.get_var()
		if message[0] == "servers:function_signature":
			_add_function(message[2][1], message[2][0].split("::"))
		elif message[0] == "servers:profile_frame":
			_add_frame(message[2])


# A signature is FILE::LINE::NAME, and a script within a scene has "::" in its FILE.
func _add_function(id: int, parts: PackedStringArray) -> void:
	if parts.size() >= 3 and not parts[0].begins_with("res://addons/visor/"):
		_functions[id] = [parts[-1], "::".join(parts.slice(0, -2)), parts[-2].to_int()]


func _add_frame(data: Array) -> void:
	var frames_ago: int = Engine.get_process_frames() - data[0]
	var first := FIRST_SERVER
	for server: int in data[FIRST_SERVER - 1]:
		first += 2 + data[first + 1]
	for at in range(first + 1, data.size(), FUNCTION_FIELDS):
		var place: Array = _functions.get(data[at], [])
		if place and data[at + 1] > 0:
			_total.call(place[0], place[1], place[2], frames_ago, data[at + 1], data[at + 2], data[at + 3])
