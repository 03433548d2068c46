//! The one history of keyframes and commands behind undo, rewind and replay.
//!
//! Every command, and every single generation, gets the next [`Position`]. Nothing is overwritten:
//! going back and doing something else starts a branch, so a position names the same world for ever.

use std::collections::{BTreeMap, BTreeSet};

use super::keyframe::Keyframe;
use crate::world::Command;

/// A small board's budget would hold more keyframes, which would only make choosing among them slow.
const MAX_KEYFRAMES: usize = 4096;

/// At most this many steps are replayed for the sake of traces, so that an undo does not redraw a long drawing.
const MAX_STEPS_FOR_TRACES: u64 = 256;

pub type Position = u64;

/// How a command counts for undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// The command starts a new undo step.
    Begins,
    /// The command is undone together with the edit before it.
    Continues,
}

/// The worlds that descend from one start: the first world, or a clear, a fill or an opened file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Lineage {
    pub start: Position,
    /// The cells, the rule, the edges or the size have been changed by hand.
    pub is_edited: bool,
}

/// One command, or a run of generations. Its key is the position at its end.
#[derive(Clone)]
struct Node {
    parent: Position,
    /// This is `None` if the keyframe is the only way to get here.
    command: Option<Command>,
    /// The world at the node's end.
    keyframe: Option<Keyframe>,
    begins_edit: bool,
    lineage: Lineage,
    /// The number of steps from the oldest ancestor that is still kept.
    depth: u64,
}

impl Node {
    fn length(&self) -> u64 {
        if let Some(Command::Advance(generations)) = self.command { generations } else { 1 }
    }

    fn bytes(&self) -> usize {
        let command = self.command.as_ref().map_or(0, Command::bytes);
        // A B-tree's nodes are about half full.
        2 * size_of::<Self>() + command + self.keyframe.as_ref().map_or(0, Keyframe::bytes)
    }
}

/// How to get to a position.
pub struct RestorePlan {
    /// A world to load first, and its position.
    pub keyframe: Option<(Position, Keyframe)>,
    /// The commands to apply then, each with the position that it leads to.
    pub commands: Vec<(Position, Command)>,
}

#[derive(Clone)]
pub struct History {
    nodes: BTreeMap<Position, Node>,
    /// The positions of the nodes that have a keyframe.
    keyframes: BTreeSet<Position>,
    newest: Position,
    bytes: usize,
}

impl History {
    /// A history whose position 0 is this world.
    pub fn new(keyframe: Keyframe) -> Self {
        let mut history =
            Self { nodes: BTreeMap::new(), keyframes: BTreeSet::new(), newest: 0, bytes: 0 };
        history.insert(
            0,
            Node {
                parent: 0,
                command: None,
                keyframe: Some(keyframe),
                begins_edit: false,
                lineage: Lineage::default(),
                depth: 0,
            },
        );
        history
    }

    pub fn newest(&self) -> Position {
        self.newest
    }

    pub fn exceeds(&self, budget: usize) -> bool {
        self.bytes > budget || self.keyframes.len() > MAX_KEYFRAMES
    }

    pub fn has_keyframe(&self, position: Position) -> bool {
        self.keyframes.contains(&position)
    }

    pub fn lineage(&self, position: Position) -> Lineage {
        self.node(position).map(|(_, node)| node.lineage).unwrap_or_default()
    }

    fn insert(&mut self, end: Position, node: Node) {
        self.bytes += node.bytes();
        self.keyframes.extend(node.keyframe.is_some().then_some(end));
        self.nodes.insert(end, node);
    }

    fn remove(&mut self, end: Position) -> Option<Node> {
        self.keyframes.remove(&end);
        self.nodes.remove(&end).inspect(|node| self.bytes -= node.bytes())
    }

    /// The node that `position` lies in, and its end.
    fn node(&self, position: Position) -> Option<(Position, &Node)> {
        let (&end, node) = self.nodes.range(position..).next()?;
        (end - position < node.length()).then_some((end, node))
    }

    /// Yields the nodes from `position` back to the root, each with the last of its positions that is on that
    /// path.
    fn ancestors(&self, position: Position) -> impl Iterator<Item = (Position, Position, &Node)> {
        let visit = |position| self.node(position).map(|(end, node)| (position, end, node));
        std::iter::successors(visit(position), move |&(_, _, node)| {
            visit(node.parent).filter(|_| node.depth > 0)
        })
    }

    pub fn contains(&self, position: Position) -> bool {
        self.node(position).is_some()
    }

    /// How many steps back from `position` the history reaches.
    pub fn depth(&self, position: Position) -> u64 {
        self.node(position).map_or(0, |(end, node)| node.depth - (end - position))
    }

    /// The position at `depth` on the way to `descendant`.
    pub fn ancestor(&self, descendant: Position, depth: u64) -> Option<Position> {
        let (last, end, node) =
            self.ancestors(descendant).find(|(_, _, node)| node.depth < depth + node.length())?;
        Some(end - node.depth.checked_sub(depth)?).filter(|&position| position <= last)
    }

    /// Returns the last ancestor of `position` that is this many generations before it, or as many as its
    /// lineage has.
    pub fn generations_before(&self, position: Position, mut generations: u64) -> Position {
        let (start, mut earliest) = (self.lineage(position).start, position);
        for (last, end, node) in self.ancestors(position).take_while(|&(last, ..)| last > start) {
            if matches!(node.command, Some(Command::Advance(_))) && node.depth > 0 {
                let length = node.length() - (end - last);
                if generations < length {
                    return if generations == 0 { earliest } else { last - generations };
                }
                (generations, earliest) = (generations - length, node.parent);
            }
        }
        earliest
    }

    /// Returns the commands from the start of a position's lineage to the position, unless some are forgotten.
    pub fn commands_in_lineage(&self, position: Position) -> Option<Vec<Command>> {
        let (start, mut commands) = (self.lineage(position).start, Vec::new());
        for (last, end, node) in self.ancestors(position).take_while(|&(last, ..)| last > start) {
            let steps = node.length() - (end - last);
            match (node.command.as_ref()?, commands.last_mut()) {
                (Command::Advance(_), Some(Command::Advance(later))) => *later += steps,
                (Command::Advance(_), _) => commands.push(Command::Advance(steps)),
                (edit, _) => commands.push(edit.clone()),
            }
        }
        commands.reverse();
        Some(commands)
    }

    /// The position just before the last edit on the way to `position`.
    pub fn before_last_edit(&self, position: Position) -> Option<Position> {
        self.ancestors(position)
            .find(|(_, _, node)| node.begins_edit && node.depth > 0)
            .map(|(_, _, node)| node.parent)
    }

    /// Records that `command`, which must not be a load, was applied at `from`. Returns the new position.
    pub fn push(&mut self, from: Position, command: &Command, gesture: Gesture) -> Position {
        match *command {
            Command::Advance(0) => from,
            Command::Advance(generations) => {
                let last = &self
                    .nodes
                    .get(&from)
                    .filter(|node| from == self.newest && node.keyframe.is_none());
                if let Some(&Node { parent, command: Some(Command::Advance(before)), .. }) = *last {
                    self.remove(from);
                    self.newest -= before;
                    return self.append(
                        parent,
                        Some(Command::Advance(before + generations)),
                        None,
                        false,
                    );
                }
                self.append(from, Some(command.clone()), None, false)
            }
            _ => self.append(from, Some(command.clone()), None, gesture == Gesture::Begins),
        }
    }

    /// Records that a world was loaded.
    pub fn push_world(&mut self, from: Position, keyframe: Keyframe, gesture: Gesture) -> Position {
        self.append(from, None, Some(keyframe), gesture == Gesture::Begins)
    }

    fn append(
        &mut self,
        parent: Position,
        command: Option<Command>,
        keyframe: Option<Keyframe>,
        begins_edit: bool,
    ) -> Position {
        self.split(parent);
        let lineage = match &command {
            Some(Command::Advance(_)) => self.lineage(parent),
            Some(edit) if !edit.starts_over() => {
                Lineage { is_edited: true, ..self.lineage(parent) }
            }
            _ => Lineage { start: self.newest + 1, is_edited: false },
        };
        let depth = self.depth(parent);
        let mut node = Node { parent, command, keyframe, begins_edit, lineage, depth };
        node.depth += node.length();
        self.newest += node.length();
        self.insert(self.newest, node);
        self.newest
    }

    /// Makes `position` the end of a node, which every parent and every keyframe must be.
    fn split(&mut self, position: Position) {
        let end = self.node(position).map(|(end, _)| end).filter(|&end| end != position);
        if let Some((end, node)) = end.and_then(|end| Some((end, self.remove(end)?))) {
            let rest = end - position;
            let command = Some(Command::Advance(node.length() - rest));
            self.insert(
                position,
                Node { command, keyframe: None, depth: node.depth - rest, ..node },
            );
            self.insert(
                end,
                Node { parent: position, command: Some(Command::Advance(rest)), ..node },
            );
        }
    }

    pub fn set_keyframe(&mut self, position: Position, keyframe: Keyframe) {
        self.split(position);
        if let Some(node) = self.remove(position) {
            self.insert(position, Node { keyframe: Some(keyframe), ..node });
        }
    }

    /// Plans the shortest way to `to`, starting at `from` or at a keyframe. It skips a keyframe that is less
    /// than `traced_generations` generations before `to`, if that was computed from an earlier one.
    pub fn restore_plan(
        &self,
        from: Option<Position>,
        to: Position,
        traced_generations: u64,
    ) -> Option<RestorePlan> {
        let (goal, mut generations) = (self.depth(to), 0);
        let mut restore_plan = RestorePlan { keyframe: None, commands: Vec::new() };
        for (last, end, node) in self.ancestors(to) {
            let first = end + 1 - node.length();
            let is_too_near = generations < traced_generations
                && node.depth + MAX_STEPS_FOR_TRACES > goal
                && node.command.as_ref().is_some_and(|command| !command.starts_over());
            if let Some(from) = from.filter(|from| (first..=last).contains(from)) {
                restore_plan
                    .commands
                    .extend((from < last).then_some((last, Command::Advance(last - from))));
            } else if let Some(keyframe) =
                node.keyframe.clone().filter(|_| last == end && !is_too_near)
            {
                restore_plan.keyframe = Some((end, keyframe));
            } else {
                restore_plan.commands.push(match node.command.clone()? {
                    Command::Advance(_) => {
                        generations += last + 1 - first;
                        (last, Command::Advance(last + 1 - first))
                    }
                    command => (last, command),
                });
                continue;
            }
            restore_plan.commands.reverse();
            return Some(restore_plan);
        }
        None
    }

    /// Meets `budget` as far as it can while the `wanted` positions keep their nearest keyframes.
    ///
    /// Keyframes that can be computed again may take half of the budget, and are kept more sparsely the further
    /// they are from the wanted positions. Beyond that the oldest worlds are forgotten.
    pub fn trim(&mut self, budget: usize, wanted: &[Position]) {
        let nearest = |&position: &Position| {
            self.ancestors(position)
                .find(|(last, end, node)| last == end && node.keyframe.is_some())
        };
        let pinned: Vec<_> = wanted.iter().filter_map(nearest).map(|(_, end, _)| end).collect();
        let (mut may_forget, floor) = (true, pinned.iter().copied().min().unwrap_or_default());
        while self.exceeds(budget) {
            let is_spare =
                |end: &Position| !pinned.contains(end) && self.nodes[end].command.is_some();
            let spare: Vec<_> = self.keyframes.iter().copied().filter(is_spare).collect();
            let spare_bytes: usize = spare.iter().map(|end| self.nodes[end].bytes()).sum();
            if may_forget && self.bytes > budget && spare_bytes <= budget / 2 {
                // Making some room at once spreads the cost of the pruning over many commands.
                may_forget = self.forget_before(floor, budget - budget / 16);
            } else if let Some(end) = self.least_useful(&spare, wanted) {
                self.drop_keyframe(end);
            } else {
                return;
            }
        }
    }

    /// Returns the keyframe whose removal leaves the smallest gap, relative to its distance from the wanted
    /// positions.
    fn least_useful(&self, spare: &[Position], wanted: &[Position]) -> Option<Position> {
        let loss = |end: Position| {
            let before = self.keyframes.range(..end).next_back().copied().unwrap_or_default();
            let after = self.keyframes.range(end + 1..).next().copied().unwrap_or(self.newest);
            let distance = wanted.iter().map(|position| position.abs_diff(end)).min();
            (after - before) as f64 / (distance.unwrap_or_default() + 1) as f64
        };
        spare
            .iter()
            .map(|&end| (loss(end), end))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|(_, end)| end)
    }

    /// Drops the oldest keyframes before `floor`, and all that depends on them, to get down to
    /// `bytes`. Returns whether there were any.
    fn forget_before(&mut self, floor: Position, bytes: usize) -> bool {
        let (mut left, mut oldest) = (self.bytes, Vec::new());
        for (&end, node) in self.nodes.range(..floor) {
            if left <= bytes {
                break;
            }
            left -= node.bytes();
            oldest.extend(node.keyframe.is_some().then_some(end));
        }
        if !oldest.is_empty() {
            oldest.iter().for_each(|&end| self.drop_keyframe(end));
            self.prune();
        }
        !oldest.is_empty()
    }

    fn drop_keyframe(&mut self, end: Position) {
        if let Some(node) = self.remove(end) {
            self.insert(end, Node { keyframe: None, ..node });
        }
    }

    /// Removes what no keyframe leads to any more. A parent always comes before its children.
    fn prune(&mut self) {
        self.bytes = 0;
        for (end, mut node) in std::mem::take(&mut self.nodes) {
            let parent = self.nodes.get(&node.parent);
            if parent.is_none() {
                node.command = None;
            }
            node.depth = parent.map_or(0, |parent| parent.depth + node.length());
            if node.command.is_some() || node.keyframe.is_some() {
                self.insert(end, node);
            }
        }
    }
}
