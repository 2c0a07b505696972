//! Puts the graphs and scripts in an exported game. Godot would leave them out, since they are not resources.

use godot::classes::{EditorExportPlugin, EditorPlugin, IEditorExportPlugin, IEditorPlugin};
use godot::prelude::*;

use crate::files;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct StateGraphPlugin {
    exporter: Option<Gd<StateGraphExporter>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for StateGraphPlugin {
    fn enter_tree(&mut self) {
        let exporter = StateGraphExporter::new_gd();
        self.base_mut().add_export_plugin(&exporter);
        self.exporter = Some(exporter);
    }

    fn exit_tree(&mut self) {
        if let Some(exporter) = self.exporter.take() {
            self.base_mut().remove_export_plugin(&exporter);
        }
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorExportPlugin)]
struct StateGraphExporter {
    base: Base<EditorExportPlugin>,
}

#[godot_api]
impl IEditorExportPlugin for StateGraphExporter {
    fn get_name(&self) -> GString {
        "stategraph".into()
    }

    fn export_begin(&mut self, _: PackedStringArray, _: bool, _: GString, _: u32) {
        for (path, bytes) in files::read_all() {
            self.base_mut().add_file(&files::resource_path(&path), &bytes, false);
        }
    }

    // Godot asks for these three only from a plugin that says it customizes something.

    fn customize_resource(&mut self, _: Gd<Resource>, _: GString) -> Option<Gd<Resource>> {
        None
    }

    fn customize_scene(&mut self, _: Gd<Node>, _: GString) -> Option<Gd<Node>> {
        None
    }

    fn get_customization_configuration_hash(&self) -> u64 {
        0
    }
}
