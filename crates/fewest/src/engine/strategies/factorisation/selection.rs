//! Keeps the best few of many candidates, as each layer of a beam must.

/// The least of the items that were offered.
pub(super) struct Least<Item> {
    count: usize,
    items: Vec<Item>,
    /// No item from this one on is among them.
    cutoff: Option<Item>,
}

impl<Item: Copy + Ord> Least<Item> {
    pub(super) fn new(count: usize) -> Self {
        Self { count, items: Vec::new(), cutoff: None }
    }

    #[inline(always)]
    pub(super) fn offer(&mut self, item: Item) {
        if self.cutoff.is_none_or(|cutoff| item < cutoff) {
            self.items.push(item);
            if self.items.len() > 2 * self.count {
                self.trim();
            }
        }
    }

    pub(super) fn into_sorted(mut self) -> Vec<Item> {
        self.trim();
        self.items.sort_unstable();
        self.items
    }

    fn trim(&mut self) {
        if self.items.len() > self.count {
            self.cutoff = Some(*self.items.select_nth_unstable(self.count).1);
            self.items.truncate(self.count);
        }
    }
}
