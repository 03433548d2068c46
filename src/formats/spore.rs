//! `.spore`, the save that holds a whole world. docs/files.md gives the layout.

use std::io::{self, BufReader, Read, Write};

use flate2::{Compression, Crc, CrcWriter, bufread::DeflateDecoder, write::DeflateEncoder};

use super::FormatError;
use crate::world::{Cell, Color, Edges, Heading, Mover, Rule, Size, World};

pub const MAGIC: &[u8] = b"\x89SPORE\r\n";
/// Version 2 only adds growing edges, so other worlds are written as version 1.
const VERSION: u32 = 2;
/// The kinds of edges, indexed by their numbers in a file.
const EDGES: [Edges; 3] = [Edges::Wall, Edges::Wrap, Edges::Grow];

pub fn write(world: &World, out: &mut impl Write, compression: Compression) -> io::Result<()> {
    let (size, rule) = (world.size(), world.rule.to_string());
    let mut out = CrcWriter::new(out);
    out.write_all(MAGIC)?;
    let version =
        if world.edges == Edges::Grow || world.rule.generations.is_some() { VERSION } else { 1 };
    for number in [version, size.width(), size.height(), world.seed, world.movers().len() as u32] {
        out.write_all(&number.to_le_bytes())?;
    }
    out.write_all(&world.generation.to_le_bytes())?;
    let edges = EDGES.iter().position(|&edges| edges == world.edges).unwrap_or_default();
    out.write_all(&[edges as u8, rule.len() as u8])?;
    out.write_all(rule.as_bytes())?;

    let mut body =
        io::BufWriter::with_capacity(1 << 16, DeflateEncoder::new(&mut out, compression));
    body.write_all(bytemuck::cast_slice(world.colors()))?;
    for (_, timer) in
        world.colors().iter().zip(world.timers()).filter(|(color, _)| color.is_alive())
    {
        body.write_all(&timer.to_le_bytes())?;
    }
    for mover in world.movers() {
        let cell = size.index(mover.at).unwrap_or_default() as u32;
        body.write_all(&cell.to_le_bytes())?;
        body.write_all(&[mover.heading as u8, mover.color as u8, mover.age])?;
        body.write_all(&mover.id.to_le_bytes())?;
    }
    body.into_inner()?.finish()?;
    let checksum = out.crc().sum();
    out.write_all(&checksum.to_le_bytes())
}

/// A world in memory, compressed for speed rather than size.
pub fn to_bytes(world: &World) -> Vec<u8> {
    let mut bytes = Vec::new();
    write(world, &mut bytes, Compression::fast()).expect("writing to memory cannot fail");
    bytes.shrink_to_fit();
    bytes
}

/// All that a save says before its cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Head {
    pub size: Size,
    pub rule: Rule,
    pub generation: u64,
    edges: Edges,
    seed: u32,
    mover_count: u32,
}

fn damaged(problem: impl std::fmt::Display) -> FormatError {
    FormatError::Damaged(format!("the save is damaged: {problem}"))
}

pub fn read(bytes: &[u8]) -> Result<World, FormatError> {
    let mut rest = checked(bytes)?;
    let head = read_head(&mut rest).map_err(damaged)?;
    head.size.check_memory()?;
    read_body(head, rest).map_err(damaged)
}

/// The head of a save whose checksum is right.
pub fn head(bytes: &[u8]) -> Result<Head, FormatError> {
    read_head(&mut checked(bytes)?).map_err(damaged)
}

/// Checks the version and the checksum, and returns the bytes between them.
fn checked(bytes: &[u8]) -> Result<&[u8], FormatError> {
    let cut_short = || damaged("it is cut short");
    let (content, checksum) = bytes.split_last_chunk().ok_or_else(cut_short)?;
    let mut rest = content.strip_prefix(MAGIC).ok_or_else(cut_short)?;
    let version = u32::from_le_bytes(take(&mut rest).map_err(|_| cut_short())?);
    if version > VERSION {
        return Err(FormatError::Newer {
            kind: "save",
            found: version.into(),
            known: VERSION.into(),
        });
    }
    let mut crc = Crc::new();
    crc.update(content);
    if version == 0 || crc.sum() != u32::from_le_bytes(*checksum) {
        return Err(damaged("its checksum is wrong, so it was cut short or changed"));
    }
    Ok(rest)
}

fn take<const N: usize>(from: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    from.read_exact(&mut bytes).map(|()| bytes)
}

fn ensure<T>(value: Option<T>, what: &str) -> io::Result<T> {
    value.ok_or_else(|| io::Error::other(format!("{what} is out of range")))
}

fn read_head(rest: &mut &[u8]) -> io::Result<Head> {
    let mut number = || take(rest).map(u32::from_le_bytes);
    let (width, height, seed, mover_count) = (number()?, number()?, number()?, number()?);
    let size = Size::new(width, height).map_err(io::Error::other)?;
    ensure((mover_count as usize <= size.mover_limit()).then_some(()), "the number of spores")?;
    let generation = u64::from_le_bytes(take(rest)?);
    let [edges, rule_length] = take(rest)?;
    let edges = ensure(EDGES.get(usize::from(edges)), "the kind of edges")?;
    let rule = ensure(rest.split_off(..rule_length.into()), "the rule's length")?;
    let rule = String::from_utf8_lossy(rule).parse().map_err(io::Error::other)?;
    Ok(Head { size, rule, generation, edges: *edges, seed, mover_count })
}

fn read_body(head: Head, rest: &[u8]) -> io::Result<World> {
    let (Head { size, rule, generation, edges, seed, mover_count }, width) =
        (head, head.size.width());
    let mut world = World::empty(size, rule, edges);
    (world.seed, world.generation) = (seed, generation);
    let mut body = BufReader::with_capacity(1 << 16, DeflateDecoder::new(rest));
    let (colors, timers) = world.board_mut();
    let mut numbers = vec![0; width as usize];
    for row in colors.chunks_mut(width as usize) {
        body.read_exact(&mut numbers)?;
        for (color, &number) in row.iter_mut().zip(&numbers) {
            *color = ensure(Color::from_number(number), "a color")?;
        }
    }
    for (_, timer) in colors.iter().zip(timers).filter(|(color, _)| color.is_alive()) {
        *timer = ensure(
            Some(u16::from_le_bytes(take(&mut body)?)).filter(|&t| t <= Cell::MAX_TIMER),
            "a timer",
        )?;
    }
    let movers =
        (0..mover_count).map(|_| read_mover(&mut body, size)).collect::<io::Result<_>>()?;
    world.set_movers(movers);
    ensure((body.read(&mut [0])? == 0).then_some(world), "the length")
}

fn read_mover(body: &mut impl Read, size: Size) -> io::Result<Mover> {
    let cell = u32::from_le_bytes(take(body)?) as usize;
    let [heading, color, age] = take(body)?;
    let id = u32::from_le_bytes(take(body)?);
    let mover = || {
        let heading = *Heading::ALL.get(usize::from(heading))?;
        let color = Color::from_number(color).filter(|color| color.is_alive())?;
        (cell < size.cells() && age <= Mover::ARMED_AGE).then(|| Mover {
            at: size.point(cell),
            heading,
            color,
            age,
            id,
        })
    };
    ensure(mover(), "a spore")
}
