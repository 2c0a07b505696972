//! Names that compare and hash without reading their text.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The name of a graph, state, event, tag, var or clock.
///
/// Every call that takes a name also takes a `&str`. A `Name` made once is looked up faster, is
/// cheap to clone, and holds across reloads and runtimes, since it is only text and its hash.
#[derive(Clone)]
pub struct Name(Arc<Hashed>);

struct Hashed {
    hash: u64,
    text: Box<str>,
}

impl Name {
    /// Makes a name of any text.
    pub fn new(text: &str) -> Self {
        NameRef::new(text).to_name()
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0.text
    }
}

/// A borrowed name with its hash.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct NameRef<'a> {
    hash: u64,
    text: &'a str,
    owner: Option<&'a Name>,
}

impl<'a> NameRef<'a> {
    #[inline]
    pub fn new(text: &'a str) -> Self {
        Self { hash: FxBuildHasher.hash_one(text), text, owner: None }
    }

    #[inline]
    pub fn text(self) -> &'a str {
        self.text
    }

    #[inline]
    pub fn hash(self) -> u64 {
        self.hash
    }

    /// The `Name` that this was borrowed from, if any.
    #[inline]
    pub fn owner(self) -> Option<&'a Name> {
        self.owner
    }

    #[inline]
    pub fn is(self, name: &Name) -> bool {
        self.hash == name.0.hash && (std::ptr::eq(self.text, name.as_str()) || self.text == name.as_str())
    }

    pub fn to_name(self) -> Name {
        match self.owner {
            Some(name) => name.clone(),
            None => Name(Arc::new(Hashed { hash: self.hash, text: self.text.into() })),
        }
    }
}

/// What a call takes as a name: `&str`, `String` or [`Name`].
pub trait AsName {
    #[doc(hidden)]
    fn as_name(&self) -> NameRef<'_>;
}

impl AsName for Name {
    #[inline]
    fn as_name(&self) -> NameRef<'_> {
        NameRef { hash: self.0.hash, text: self.as_str(), owner: Some(self) }
    }
}

impl AsName for str {
    #[inline]
    fn as_name(&self) -> NameRef<'_> {
        NameRef::new(self)
    }
}

impl AsName for String {
    #[inline]
    fn as_name(&self) -> NameRef<'_> {
        NameRef::new(self)
    }
}

impl<T: AsName + ?Sized> AsName for &T {
    #[inline]
    fn as_name(&self) -> NameRef<'_> {
        (**self).as_name()
    }
}

impl PartialEq for Name {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.as_name().is(other)
    }
}

impl Eq for Name {}

impl PartialEq<str> for Name {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl Hash for Name {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Deref for Name {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl AsRef<str> for Name {
    fn as_ref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self::new(&text)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}
