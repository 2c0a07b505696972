use std::io;
use std::sync::Arc;

use bevy_asset::io::{AssetReaderError, Reader};
use bevy_asset::{
    Asset, AssetEvent, AssetId, AssetLoadError, AssetLoadFailedEvent, AssetLoader, AssetServer, Assets,
    LoadContext, LoadState,
};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_reflect::TypePath;
use rustc_hash::FxHashSet;

/// A graph or a script, unread.
#[derive(Asset, TypePath)]
pub(crate) struct ProjectFile(Arc<[u8]>);

/// It claims no file endings, so `.ron` and `.lua` stay free for the game's other loaders.
#[derive(TypePath)]
pub(crate) struct ProjectFileLoader;

impl AssetLoader for ProjectFileLoader {
    type Asset = ProjectFile;
    type Settings = ();
    type Error = io::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        _: &(),
        _: &mut LoadContext<'_>,
    ) -> io::Result<ProjectFile> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        Ok(ProjectFile(bytes.into()))
    }
}

/// What the asset server made of a file.
#[derive(PartialEq)]
pub(super) enum Answer {
    Bytes(Arc<[u8]>),
    Missing,
    Unreadable(String),
}

#[derive(SystemParam)]
pub(crate) struct Deliveries<'w, 's> {
    pub server: Res<'w, AssetServer>,
    assets: Res<'w, Assets<ProjectFile>>,
    events: MessageReader<'w, 's, AssetEvent<ProjectFile>>,
    failures: MessageReader<'w, 's, AssetLoadFailedEvent<ProjectFile>>,
}

impl Deliveries<'_, '_> {
    /// The files whose load or reload has ended, well or badly, since the last call.
    pub(super) fn take_answered(&mut self) -> FxHashSet<AssetId<ProjectFile>> {
        let loaded = self.events.read().filter_map(|event| match event {
            AssetEvent::LoadedWithDependencies { id } => Some(*id),
            _ => None,
        });
        loaded.chain(self.failures.read().map(|failure| failure.id)).collect()
    }

    pub(super) fn answer(&self, id: AssetId<ProjectFile>) -> Option<Answer> {
        let LoadState::Failed(cause) = self.server.load_state(id) else {
            return self.assets.get(id).map(|file| Answer::Bytes(file.0.clone()));
        };
        Some(match &*cause {
            AssetLoadError::AssetReaderError(AssetReaderError::NotFound(_)) => Answer::Missing,
            other => Answer::Unreadable(other.to_string()),
        })
    }
}
