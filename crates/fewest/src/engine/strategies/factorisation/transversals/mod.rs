//! Solves one point after another, by words for the transversals of a stabiliser chain. It solves every
//! solvable state, and its solutions are several times too long.
//!
//! A beam search chooses among the words, and among the pieces of one colour. It takes another such piece by
//! renaming the stickers with a member of the group that keeps the colours, so each state stays solvable.

mod base;
mod table;

use std::sync::Arc;

use foldhash::fast::FixedState;
use hashbrown::HashSet;

use super::alphabet::{Alphabet, Letter, UNIT, Word};
use super::selection::Least;
use crate::engine::group::{
    Colour, Permutation, Point, RandomMembers, StabiliserChain, Transporter,
};
use crate::runtime::{Booking, Budget, Cut};
use table::{Builder, Entry};

/// A piece that is out of place counts as a move and a half.
const WEIGHT_PER_MISPLACED: u32 = 3 * UNIT / 2;

/// Within this type the points are numbered in the order of the base.
pub(super) struct Transversals {
    numbering: Permutation,
    home: Vec<Colour>,
    levels: Vec<Level>,
    /// The members that keep the colours of `home`, or most of them.
    renamings: StabiliserChain,
    _booking: Booking,
}

#[derive(Clone, Copy)]
pub(super) struct Size {
    pub(super) words_per_point: usize,
    /// A table that is complete is improved until it has taken this much.
    pub(super) work: u64,
}

struct Level {
    base_point: usize,
    /// By the point that they take to the base point. That point itself has the empty word.
    words: Vec<Vec<Representative>>,
}

/// A word of a transversal.
struct Representative {
    entry: Option<Arc<Entry>>,
    /// Each base point that it changes, after the point whose sticker it brings there.
    changes: Vec<(Point, Point)>,
}

/// A state of the beam. Its stickers are kept apart.
#[derive(Clone, Copy)]
struct Node<'a> {
    parent: u32,
    word: &'a [Letter],
    weight: u32,
    misplaced: u32,
}

/// In the order of promise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    score: u32,
    parent: u32,
    point: Point,
    word: u16,
    weight: u32,
    misplaced: u32,
}

impl Transversals {
    pub(super) fn new(
        alphabet: &Alphabet,
        transporter: &Transporter,
        home: &[Colour],
        Size { words_per_point, work }: Size,
        mut budget: Budget<'_>,
    ) -> Result<Self, Cut> {
        let base = base::greedy_base(alphabet, home.len(), &mut budget)?;
        let numbering = Permutation::numbering(&base);
        let builder = Builder::new(alphabet, &numbering, transporter.log_order(), words_per_point);
        let table = builder.build(work, &mut budget)?;
        let is_base_point = Vec::from_iter(table.iter().map(|points| !points.is_empty()));
        let levels = table.into_iter().enumerate().filter(|level| !level.1.is_empty());
        let levels =
            levels.map(|(point, words)| Level::new(point, words, &is_base_point)).collect();
        let stabilisers = stabiliser_generators(alphabet, transporter, home, &mut budget)?;
        let stabilisers = Vec::from_iter(stabilisers.iter().map(|it| it.conjugate_by(&numbering)));
        Ok(Self {
            home: numbering.permuted(home),
            renamings: StabiliserChain::probable(home.len(), &stabilisers, &mut budget)?,
            numbering,
            levels,
            _booking: budget.into_booking(),
        })
    }

    /// About the most work of a search, for each unit of width.
    pub(super) fn work_per_width(&self) -> usize {
        let of_level = |level: &Level| {
            let alike = self.renamings.transversal(level.base_point).count() + 1;
            let of_point =
                |words: &Vec<Representative>| words.iter().map(Representative::work).sum();
            let most: usize = level.words.iter().map(of_point).max().unwrap_or(0);
            alike * most + work_per_state(self.home.len())
        };
        self.levels.iter().map(of_level).sum::<usize>().max(1)
    }

    pub(super) fn bytes_per_width(&self) -> usize {
        6 * self.home.len() + 250 + 2 * self.levels.len() * size_of::<Node<'_>>()
    }

    /// A word that leaves the colours of `home` wherever this member of the group does.
    pub(super) fn search(
        &self,
        alphabet: &Alphabet,
        member: &Permutation,
        width: usize,
        budget: &mut Budget<'_>,
    ) -> Result<Word, Cut> {
        // Each sticker is named after the point where it belongs.
        let mut stickers = member.conjugate_by(&self.numbering).to_vec();
        let degree = stickers.len();
        let is_misplaced =
            |level: &&Level| self.colour(stickers[level.base_point]) != self.home[level.base_point];
        let misplaced = self.levels.iter().filter(is_misplaced).count() as u32;
        let mut layers = vec![vec![Node { parent: 0, word: &[], weight: 0, misplaced }]];
        budget.allocate(width * self.bytes_per_width())?;
        for depth in 0..self.levels.len() {
            let mut candidates = Least::new(2 * width);
            let parents = layers[depth].iter().zip(stickers.chunks(degree));
            for ((node, stickers), parent) in parents.zip(0..) {
                let work = self.expand(alphabet, depth, (parent, node), stickers, &mut candidates);
                budget.spend(work)?;
            }
            let layer;
            (layer, stickers) = self.admit(depth, candidates, &stickers, width, budget)?;
            layers.push(layer);
        }
        let (mut parts, mut index) = (Vec::new(), 0);
        for layer in layers.iter().rev() {
            parts.push(layer[index].word);
            index = layer[index].parent as usize;
        }
        let mut word = Word::new();
        parts.iter().rev().for_each(|part| alphabet.append(&mut word, part));
        Ok(word)
    }

    /// Offers the successors of a state, and returns the work that this took.
    fn expand(
        &self,
        alphabet: &Alphabet,
        depth: usize,
        (parent, node): (u32, &Node<'_>),
        stickers: &[Point],
        candidates: &mut Least<Candidate>,
    ) -> usize {
        let (level, next) = (&self.levels[depth], self.levels.get(depth + 1));
        let colours = Vec::from_iter(stickers.iter().map(|&sticker| self.colour(sticker)));
        let showing = |level: &Level| {
            let wanted = self.home[level.base_point];
            let colours = &colours;
            (self.levels[depth].base_point..colours.len()).filter(move |&at| colours[at] == wanted)
        };
        let for_next = next.map_or(Vec::new(), |next| showing(next).collect());
        let mut work = work_per_state(stickers.len());
        for point in showing(level).filter(|&at| self.renaming(level, stickers[at]).is_some()) {
            for (choice, word) in level.words[point].iter().zip(0..) {
                let weight = (node.weight + choice.weight())
                    .saturating_sub(alphabet.saving(node.word, choice.word()));
                let mut misplaced = node.misplaced;
                for (from, to) in choice.changes.iter().map(|it| (it.0 as usize, it.1 as usize)) {
                    misplaced += u32::from(colours[from] != self.home[to]);
                    misplaced -= u32::from(colours[to] != self.home[to]);
                }
                let ahead = for_next.iter().filter_map(|&at| next?.words[choice.image(at)].first());
                let ahead = ahead.map(Representative::weight).min().unwrap_or(0);
                let score = weight + ahead + WEIGHT_PER_MISPLACED * misplaced;
                let point = point as Point;
                candidates.offer(Candidate { score, parent, point, word, weight, misplaced });
                work += choice.work();
            }
        }
        work
    }

    /// The best candidates whose colourings differ, and their stickers.
    fn admit(
        &self,
        depth: usize,
        candidates: Least<Candidate>,
        parents: &[Point],
        width: usize,
        budget: &mut Budget<'_>,
    ) -> Result<(Vec<Node<'_>>, Vec<Point>), Cut> {
        let (level, degree) = (&self.levels[depth], self.home.len());
        let (mut nodes, mut all, mut seen) =
            (Vec::new(), Vec::new(), HashSet::with_hasher(FixedState::default()));
        let (mut stickers, mut colours) = (vec![0; degree], vec![0; degree]);
        for Candidate { parent, point, word, weight, misplaced, .. } in candidates.into_sorted() {
            budget.spend(degree)?;
            let before = &parents[parent as usize * degree..][..degree];
            let choice = &level.words[usize::from(point)][usize::from(word)];
            match &choice.entry {
                Some(entry) => entry.permutation.permute_into(before, &mut stickers),
                None => stickers.copy_from_slice(before),
            }
            colours.iter_mut().zip(&stickers).for_each(|(to, &it)| *to = self.colour(it));
            if !seen.insert(super::hash(&colours)) {
                continue;
            }
            match self.renaming(level, stickers[level.base_point]).flatten() {
                Some(renaming) => all.extend(stickers.iter().map(|&it| renaming[usize::from(it)])),
                None => all.extend_from_slice(&stickers),
            }
            nodes.push(Node { parent, word: choice.word(), weight, misplaced });
            if nodes.len() == width {
                break;
            }
        }
        Ok((nodes, all))
    }

    /// Whether a sticker can stand in for that of the level's base point, and the renaming that it needs.
    fn renaming(&self, level: &Level, sticker: Point) -> Option<Option<&Permutation>> {
        if usize::from(sticker) == level.base_point {
            return Some(None);
        }
        self.renamings.back(level.base_point, sticker.into()).map(Some)
    }

    #[inline(always)]
    fn colour(&self, sticker: Point) -> Colour {
        self.home[usize::from(sticker)]
    }
}

impl Level {
    fn new(base_point: usize, entries: Vec<Vec<Arc<Entry>>>, is_base_point: &[bool]) -> Self {
        let choice = |entry: Arc<Entry>| {
            let changes = entry.permutation.moved().filter(|&(_, to)| is_base_point[to]);
            let changes = changes.map(|(from, to)| (from as Point, to as Point)).collect();
            Representative { entry: Some(entry), changes }
        };
        let mut words: Vec<Vec<_>> =
            entries.into_iter().map(|entries| entries.into_iter().map(choice).collect()).collect();
        words[base_point].push(Representative { entry: None, changes: Vec::new() });
        Self { base_point, words }
    }
}

impl Representative {
    /// That of ranking a successor.
    fn work(&self) -> usize {
        2 * self.changes.len() + 40
    }

    fn word(&self) -> &[Letter] {
        self.entry.as_ref().map_or(&[], |entry| &entry.word)
    }

    fn weight(&self) -> u32 {
        self.entry.as_ref().map_or(0, |entry| entry.weight)
    }

    fn image(&self, point: usize) -> usize {
        self.entry.as_ref().map_or(point, |entry| entry.permutation.image(point))
    }
}

/// That of keeping a state, without ranking its successors.
fn work_per_state(degree: usize) -> usize {
    4 * degree + 200
}

/// Random members that keep the colours of `home`. They probably generate all such.
fn stabiliser_generators(
    alphabet: &Alphabet,
    transporter: &Transporter,
    home: &[Colour],
    budget: &mut Budget<'_>,
) -> Result<Vec<Permutation>, Cut> {
    /// Each independent parity needs one, and a large cube has some dozens.
    const MEMBERS: usize = 48;
    const WORK_PER_MEMBER: u64 = 1_000_000;
    let generators = alphabet.all_generators();
    let mut members = RandomMembers::new(home.len(), &generators, budget)?;
    let mut stabilisers = Vec::new();
    for _ in 0..MEMBERS {
        let member = members.next();
        let back = budget.within(WORK_PER_MEMBER, |budget| {
            transporter.find(&member.permuted(home), |at, colour| colour == home[at], budget)
        })?;
        stabilisers.extend(back.flatten().map(|back| member.then(&back)));
    }
    Ok(stabilisers)
}
