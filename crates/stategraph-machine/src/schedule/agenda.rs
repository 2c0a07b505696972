/// When each instance must next be woken: a binary heap with one entry for each at most.
///
/// Entries only move earlier. A timer that dies leaves its entry behind, and the instance is woken
/// for nothing once, which is cheaper than keeping the heap exact through every move.
#[derive(Debug, Default)]
pub(crate) struct Agenda {
    heap: Vec<(i64, u32)>,
    /// By instance: its place in the heap.
    places: Vec<u32>,
}

const ABSENT: u32 = u32::MAX;

impl Agenda {
    /// Makes sure that the instance is woken at `due` or before.
    #[inline]
    pub fn wake_by(&mut self, instance: u32, due: i64) {
        if self.places.len() <= instance as usize {
            self.places.resize(instance as usize + 1, ABSENT);
        }
        match self.places[instance as usize] {
            ABSENT => {
                self.heap.push((due, instance));
                self.raise(self.heap.len() - 1, (due, instance));
            }
            place if due < self.heap[place as usize].0 => self.raise(place as usize, (due, instance)),
            _ => {}
        }
    }

    /// Takes the earliest entry, if it is due by `limit`. Ties go to the lower instance.
    #[inline]
    pub fn pop_due(&mut self, limit: i64) -> Option<(i64, u32)> {
        let first = *self.heap.first().filter(|&&(due, _)| due <= limit)?;
        self.remove(first.1);
        Some(first)
    }

    pub fn remove(&mut self, instance: u32) {
        let Some(place) = self.places.get_mut(instance as usize).filter(|place| **place != ABSENT) else {
            return;
        };
        let mut gap = std::mem::replace(place, ABSENT) as usize;
        let Some(last) = self.heap.pop().filter(|last| last.1 != instance) else { return };
        // The last entry most likely belongs near the bottom, so sink the gap there first.
        while let Some(child) = self.earlier_child(gap) {
            self.put(gap, self.heap[child]);
            gap = child;
        }
        self.raise(gap, last);
    }

    fn earlier_child(&self, parent: usize) -> Option<usize> {
        let left = parent * 2 + 1;
        let entry = self.heap.get(left)?;
        Some(left + usize::from(self.heap.get(left + 1).is_some_and(|right| right < entry)))
    }

    fn raise(&mut self, mut place: usize, entry: (i64, u32)) {
        while place > 0 && entry < self.heap[(place - 1) / 2] {
            self.put(place, self.heap[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, entry);
    }

    fn put(&mut self, place: usize, entry: (i64, u32)) {
        self.heap[place] = entry;
        self.places[entry.1 as usize] = place as u32;
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::Random;

    #[test]
    fn agrees_with_a_sorted_map() {
        let mut random = Random(1);
        let (mut agenda, mut model) = (Agenda::default(), BTreeMap::<u32, i64>::new());
        for _ in 0..20_000 {
            let (instance, due) = (random.between(0, 60) as u32, random.between(0, 100));
            match random.between(0, 4) {
                0 => {
                    agenda.remove(instance);
                    model.remove(&instance);
                }
                1 => {
                    let first =
                        model.iter().map(|(&who, &at)| (at, who)).min().filter(|first| first.0 <= due);
                    assert_eq!(agenda.pop_due(due), first);
                    model.retain(|&who, _| first.is_none_or(|first| first.1 != who));
                }
                _ => {
                    agenda.wake_by(instance, due);
                    model.entry(instance).and_modify(|at| *at = due.min(*at)).or_insert(due);
                }
            }
        }
    }
}
