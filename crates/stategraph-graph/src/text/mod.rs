//! Files as people save them, whether graphs or scripts.

mod decode;
mod lookalike;
mod splice;

pub use decode::decode;
pub(crate) use lookalike::Lookalike;
pub use lookalike::lookalike_punctuation;
pub use splice::splice;
