use crate::Name;
use crate::time::Flicks;

/// The slots that hold unused commands, in the order in which those are offered again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Buffer {
    /// Each with the command that it is for, or `None` for all others, and how long it holds one.
    pub slots: Vec<(Option<Name>, Flicks)>,
}

impl Default for Buffer {
    fn default() -> Self {
        Self::shared(0)
    }
}

impl Buffer {
    /// One slot for all commands.
    pub fn shared(time: Flicks) -> Self {
        Self { slots: vec![(None, time)] }
    }

    /// The place of a command's slot, and how long it holds the command.
    #[inline]
    pub fn slot_of(&self, command: &Name) -> Option<(usize, Flicks)> {
        let place = |wanted: Option<&Name>| self.slots.iter().position(|(own, _)| own.as_ref() == wanted);
        place(Some(command)).or_else(|| place(None)).map(|place| (place, self.slots[place].1))
    }
}
