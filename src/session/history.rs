//! The one history of keyframes and commands behind undo, rewind and replay.
//!
//! Every command, and every single generation, gets the next [`Position`]. Nothing is overwritten:
//! going back and doing something else starts a branch, so a position names the same world for ever.

use std::collections::BTreeMap;

use crate::{
    formats::spore,
    world::{Command, Shape},
};

pub type Position = u64;

/// How a command counts for undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// An undo returns to just before it.
    Begins,
    /// It is undone together with the edit before it.
    Continues,
}

/// One command, or a stretch of generations, filed under the position at its end.
#[derive(Clone)]
struct Node {
    parent: Position,
    /// Absent if the keyframe is the only way to get here.
    command: Option<Command>,
    /// The world at the node's end, as a `.spore`.
    keyframe: Option<Vec<u8>>,
    begins_edit: bool,
    /// Steps from the oldest ancestor that is still kept.
    depth: u64,
}

impl Node {
    fn length(&self) -> u64 {
        if let Some(Command::Advance(generations)) = self.command { generations } else { 1 }
    }

    fn bytes(&self) -> usize {
        let command = match &self.command {
            Some(Command::Paste { pattern, .. }) => pattern.colors().len(),
            Some(Command::Paint { shape: Shape::Path(path), .. } | Command::Erase { path, .. }) => {
                size_of_val(&path[..])
            }
            _ => 0,
        };
        // A B-tree's nodes are about half full.
        2 * size_of::<Self>() + command + self.keyframe.as_ref().map_or(0, Vec::len)
    }
}

/// How to get to a position.
pub struct Route<'a> {
    /// A world to load first, and its position.
    pub keyframe: Option<(Position, &'a [u8])>,
    /// Each with the position that it leads to.
    pub commands: Vec<(Position, Command)>,
}

#[derive(Clone)]
pub struct History {
    nodes: BTreeMap<Position, Node>,
    newest: Position,
    bytes: usize,
}

impl History {
    /// A history whose position 0 is this `.spore`.
    pub fn new(keyframe: Vec<u8>) -> Self {
        let mut history = Self { nodes: BTreeMap::new(), newest: 0, bytes: 0 };
        history.insert(
            0,
            Node {
                parent: 0,
                command: None,
                keyframe: Some(keyframe),
                begins_edit: false,
                depth: 0,
            },
        );
        history
    }

    pub fn newest(&self) -> Position {
        self.newest
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn insert(&mut self, end: Position, node: Node) {
        self.bytes += node.bytes();
        self.nodes.insert(end, node);
    }

    fn remove(&mut self, end: Position) -> Option<Node> {
        self.nodes.remove(&end).inspect(|node| self.bytes -= node.bytes())
    }

    /// The node that `position` lies in, and its end.
    fn node(&self, position: Position) -> Option<(Position, &Node)> {
        let (&end, node) = self.nodes.range(position..).next()?;
        (end - position < node.length()).then_some((end, node))
    }

    /// From `position` back: each node, with the last of its positions that is on the way.
    fn lineage(&self, position: Position) -> impl Iterator<Item = (Position, Position, &Node)> {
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
            self.lineage(descendant).find(|(_, _, node)| node.depth < depth + node.length())?;
        Some(end - node.depth.checked_sub(depth)?).filter(|&position| position <= last)
    }

    /// The position just before the last edit on the way to `position`.
    pub fn before_last_edit(&self, position: Position) -> Option<Position> {
        self.lineage(position)
            .find(|(_, _, node)| node.begins_edit && node.depth > 0)
            .map(|(_, _, node)| node.parent)
    }

    /// Records that `command` was applied at `from`, and returns where that led.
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
            Command::Load(ref world) => self.push_world(from, spore::packed(world), gesture),
            _ => self.append(from, Some(command.clone()), None, gesture == Gesture::Begins),
        }
    }

    /// Like pushing a load, with the world already a `.spore`.
    pub fn push_world(&mut self, from: Position, keyframe: Vec<u8>, gesture: Gesture) -> Position {
        self.append(from, None, Some(keyframe), gesture == Gesture::Begins)
    }

    fn append(
        &mut self,
        parent: Position,
        command: Option<Command>,
        keyframe: Option<Vec<u8>>,
        begins_edit: bool,
    ) -> Position {
        self.split(parent);
        let mut node = Node { parent, command, keyframe, begins_edit, depth: self.depth(parent) };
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

    pub fn set_keyframe(&mut self, position: Position, keyframe: Vec<u8>) {
        self.split(position);
        if let Some(node) = self.remove(position) {
            self.insert(position, Node { keyframe: Some(keyframe), ..node });
        }
    }

    /// The shortest way to `to`, starting at `from` or at a keyframe.
    pub fn route(&self, from: Option<Position>, to: Position) -> Option<Route<'_>> {
        let mut route = Route { keyframe: None, commands: Vec::new() };
        for (last, end, node) in self.lineage(to) {
            let first = end + 1 - node.length();
            if let Some(from) = from.filter(|from| (first..=last).contains(from)) {
                route
                    .commands
                    .extend((from < last).then_some((last, Command::Advance(last - from))));
            } else if let Some(keyframe) = node.keyframe.as_deref().filter(|_| last == end) {
                route.keyframe = Some((end, keyframe));
            } else {
                route.commands.push(match node.command.clone()? {
                    Command::Advance(_) => (last, Command::Advance(last + 1 - first)),
                    command => (last, command),
                });
                continue;
            }
            route.commands.reverse();
            return Some(route);
        }
        None
    }

    /// Drops the oldest keyframes, and all that depends on them, until `budget` is met. Everything
    /// from `keep` on stays within reach, even beyond the budget.
    pub fn trim(&mut self, budget: usize, keep: Position) {
        if self.bytes <= budget {
            return;
        }
        let Some((floor, _)) = self.route(None, keep).and_then(|route| route.keyframe) else {
            return;
        };
        let keyframes = self.nodes.iter().filter(|(_, node)| node.keyframe.is_some());
        let spare = keyframes
            .filter(|&(&end, node)| end < floor || (end > floor && node.command.is_some()));
        // Making some room at once spreads the cost of the pruning over many commands.
        for end in spare.map(|(&end, _)| end).collect::<Vec<_>>() {
            if let Some(node) = self.remove(end) {
                self.insert(end, Node { keyframe: None, ..node });
            }
            if self.bytes <= budget - budget / 16 {
                break;
            }
        }
        self.prune();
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
