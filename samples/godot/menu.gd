extends Node


func _process(_seconds: float) -> void:
	if Engine.get_process_frames() == 3:
		push_warning("No saved game")
		get_tree().change_scene_to_file("res://arena.tscn")
