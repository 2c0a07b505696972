extends "check.gd"
## Plays the demo with its keys.

var hero: StateGraph
var boss: StateGraph


func hold(key: Key, is_down: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func tap(key: Key) -> void:
	hold(key, true)
	hold(key, false)


func reaches(graph: StateGraph, state: StringName) -> void:
	await until(func() -> bool: return graph.is_in(state))


func check_the_scene_sets_vars() -> void:
	change_scene_to_file("res://arena.tscn")
	await scene_changed
	hero = current_scene.get_node("Hero/StateGraph")
	boss = current_scene.get_node("Boss/StateGraph")
	expect([hero.get_var(&"x"), hero.get_state(), boss.get_var(&"pulses")], [-7.0, &"born", 1])


func check_keys_move_the_hero_and_strike_the_boss() -> void:
	await reaches(hero, &"idle")
	hold(KEY_D, true)
	await reaches(hero, &"run")
	var body: Node2D = hero.get_parent()
	await until(func() -> bool: return body.position.x > -64.0)
	hold(KEY_D, false)
	await reaches(hero, &"idle")
	tap(KEY_J)
	await until(func() -> bool: return boss.get_var(&"hp") == 390)


func check_a_save_brings_back_children_and_their_bodies() -> void:
	hero.set_var(&"defence", 100)
	boss.force(&"summon")
	await until(func() -> bool: return boss.get_var(&"minions") == 2)
	boss.force(&"barrage")
	await until(func() -> bool: return boss.get_child_count() > 2)
	var before := [boss.get_state(), boss.get_vars(), get_node_count_in_group(&"bodies")]
	tap(KEY_F5)
	boss.send(&"hit", {"attack": 999})
	await reaches(boss, &"relive")
	tap(KEY_F9)
	paused = true
	await frames(2)
	expect([boss.get_state(), boss.get_vars(), get_node_count_in_group(&"bodies")], before)
	paused = false
	await frames(300)


func check_an_edit_reaches_the_running_game() -> void:
	if FileAccess.file_exists("res://project.binary"):
		return  # an exported pack cannot be edited
	hero.set_var(&"hp", 77)
	edit(
		"res://graphs/character.ron",
		'"jump", go',
		'"jump", when: "true", go: "finisher"), (on: "jump", go'
	)
	expect(await StateGraphServer.reloaded, [&"character", true])
	await reaches(hero, &"idle")
	tap(KEY_SPACE)
	expect([hero.get_state(), hero.get_var(&"hp")], [&"finisher", 77])
