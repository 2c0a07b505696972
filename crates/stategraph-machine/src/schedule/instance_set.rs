/// Some instances, each once, in the order in which they were added.
#[derive(Debug, Default)]
pub(crate) struct InstanceSet {
    listed: Vec<u32>,
    is_listed: Vec<bool>,
}

impl InstanceSet {
    pub fn insert(&mut self, instance: u32) {
        self.is_listed.resize(self.is_listed.len().max(instance as usize + 1), false);
        if !std::mem::replace(&mut self.is_listed[instance as usize], true) {
            self.listed.push(instance);
        }
    }

    pub fn drain(&mut self) -> impl Iterator<Item = u32> {
        self.listed.iter().for_each(|&instance| self.is_listed[instance as usize] = false);
        self.listed.drain(..)
    }
}
