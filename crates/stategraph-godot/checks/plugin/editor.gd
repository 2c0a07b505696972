@tool
extends EditorPlugin
## In the editor, a graph's vars are properties, and a scene stores those that were changed.


func _ready() -> void:
	var node := StateGraph.new()
	node.graph = "lamp"
	add_child(node)
	node.set(&"vars/watts", 60)
	node.set(&"vars/spot", Vector2(1, 2))
	var listed := {}
	for property in node.get_property_list():
		var title: String = property.name
		if title.begins_with("vars/") or title == "graph":
			listed[title] = property.hint_string if title == "graph" else property.type
	var scene := PackedScene.new()
	scene.pack(node)
	var stored := {}
	for place in scene.get_state().get_node_property_count(0):
		var title := String(scene.get_state().get_node_property_name(0, place))
		stored[title] = scene.get_state().get_node_property_value(0, place)
	var got := [listed, stored, node.property_get_revert(&"vars/watts"), node.get_id()]
	var types := {
		"graph": "lamp,spark",
		"vars/watts": TYPE_INT,
		"vars/spot": TYPE_VECTOR2,
		"vars/seconds": TYPE_FLOAT,
		"vars/steps": TYPE_INT,
	}
	print("passed" if got == [types, {"graph": "lamp", "vars/watts": 60}, 40, 0] else got)
