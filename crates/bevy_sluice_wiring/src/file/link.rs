//! Loads the files that a circuit file uses, checks them against each other, and measures what they expand to.

use std::{ops::AddAssign, rc::Rc};

use bevy::{
    asset::AssetPath,
    platform::collections::{HashMap, HashSet},
    prelude::*,
};
use bevy_sluice_core::{
    file::{FileError, Problem, load_file},
    is_on_its_way,
};

use super::{
    CircuitFile,
    format::{End, Owner},
    memory,
    read::MAX_WIRES,
    slips,
};
use crate::{
    Merge,
    network::{Catalog, UnknownNames},
};

const MAX_NESTING: usize = 32;
const MAX_ELEMENTS: u64 = 1_000_000;
const MAX_BYTES: u64 = 256 << 20;
const MAX_MEMORY: u64 = 4 << 30;

/// The files that a circuit has asked for. Asking the server again for one that failed would load it again.
pub(super) type Includes = HashMap<AssetPath<'static>, Handle<CircuitFile>>;

pub(super) enum Stop {
    Loading,
    Fault(FileError),
}

/// A file whose every name leads somewhere.
pub(super) struct Linked<'a> {
    pub file: &'a CircuitFile,
    /// In the order of the file's own list.
    pub circuits: Vec<Rc<Linked<'a>>>,
    nesting: usize,
    size: Size,
    /// What one wire to or from each port becomes, by (is an output, name).
    ports: HashMap<(bool, &'a str), Size>,
    /// The input ports that merge several wires, and so lose none.
    merging: HashSet<&'a str>,
}

/// Every file is within the limits before it is added to another, so these sums cannot overflow.
#[derive(Clone, Copy, Default)]
struct Size {
    elements: u64,
    wires: u64,
    bytes: u64,
    /// The memory of the elements, in bytes. That of wires and of longer names follows from the other fields.
    memory: u64,
}

impl AddAssign for Size {
    fn add_assign(&mut self, other: Self) {
        self.elements += other.elements;
        self.wires += other.wires;
        self.bytes += other.bytes;
        self.memory += other.memory;
    }
}

impl Size {
    fn check(self) -> Result<(), Problem> {
        let limits = [
            (self.elements, MAX_ELEMENTS, "elements"),
            (self.wires, MAX_WIRES, "wires"),
            (self.bytes, MAX_BYTES, "bytes"),
            (
                self.memory + self.wires * memory::WIRE + self.bytes * memory::NAME_BYTE,
                MAX_MEMORY,
                "bytes of memory",
            ),
        ];
        match limits.into_iter().find(|(count, limit, _)| count > limit) {
            Some((_, limit, unit)) => Err(Problem::new(format!(
                "with its sub-circuits written out, this is over the limit of {limit} {unit}"
            ))),
            None => Ok(()),
        }
    }
}

pub(super) struct Linker<'a> {
    pub server: &'a AssetServer,
    pub files: &'a Assets<CircuitFile>,
    pub catalog: &'a Catalog,
    pub unknown: &'a mut UnknownNames,
    pub includes: &'a mut Includes,
    pub linked: HashMap<AssetId<CircuitFile>, Rc<Linked<'a>>>,
    /// The files that are being linked, outermost first.
    pub chain: Vec<(AssetId<CircuitFile>, &'a str)>,
}

impl<'a> Linker<'a> {
    /// Each file is linked once, however often it is used.
    pub fn link(
        &mut self,
        id: AssetId<CircuitFile>,
        file: &'a CircuitFile,
    ) -> Result<Rc<Linked<'a>>, Stop> {
        if let Some(linked) = self.linked.get(&id) {
            return Ok(linked.clone());
        }
        self.chain.push((id, &file.name));
        let circuits = self.link_sub_circuits(id, file)?;
        self.chain.pop();
        let checked = file
            .text
            .check_extensions(self.catalog)
            .and_then(|()| Linked::new(file, circuits));
        let linked = Rc::new(checked.map_err(|problem| Stop::Fault(file.error(problem)))?);
        self.warn(&linked);
        self.linked.insert(id, linked.clone());
        Ok(linked)
    }

    fn link_sub_circuits(
        &mut self,
        id: AssetId<CircuitFile>,
        file: &'a CircuitFile,
    ) -> Result<Vec<Rc<Linked<'a>>>, Stop> {
        // Not `resolve_embed`, which panics on a path that is not UTF-8.
        let folder = self
            .server
            .get_path(id)
            .and_then(|path| path.parent())
            .unwrap_or_default();
        let fault = |name: &str, cause: String| {
            Stop::Fault(
                file.error(
                    Problem::new(cause)
                        .within("file")
                        .within(name)
                        .within("circuits"),
                ),
            )
        };
        // All are asked for before any is waited for.
        let mut asked = Vec::new();
        for (name, circuit) in &file.text.circuits {
            let path = folder.resolve(&AssetPath::from_path_buf(
                circuit.file.replace('\\', "/").into(),
            ));
            asked.push(
                self.include(path)
                    .map_err(|error| fault(name, error.cause().to_owned()))?,
            );
        }
        let mut circuits = Vec::new();
        for ((name, circuit), id) in file.text.circuits.iter().zip(asked) {
            let inner = match self.files.get(id) {
                Some(inner) => inner,
                None if is_on_its_way(self.server, id) => return Err(Stop::Loading),
                None => {
                    return Err(fault(
                        name,
                        format!("`{}` could not be loaded", circuit.file),
                    ));
                }
            };
            if self.chain.iter().any(|&(outer, _)| outer == id) {
                return Err(fault(
                    name,
                    format!("a sub-circuit includes itself: {}", self.chain_to(inner)),
                ));
            }
            if self.chain.len() + self.linked.get(&id).map_or(1, |linked| linked.nesting)
                > MAX_NESTING
            {
                return Err(fault(
                    name,
                    format!("sub-circuits nest deeper than the limit of {MAX_NESTING}"),
                ));
            }
            circuits.push(self.link(id, inner)?);
        }
        Ok(circuits)
    }

    fn include(&mut self, path: AssetPath<'static>) -> Result<AssetId<CircuitFile>, FileError> {
        if let Some(handle) = self.includes.get(&path) {
            return Ok(handle.id());
        }
        let handle = load_file(self.server, path.clone())?;
        Ok(self.includes.entry(path).or_insert(handle).id())
    }

    fn chain_to(&self, last: &CircuitFile) -> String {
        let names: Vec<&str> = self
            .chain
            .iter()
            .map(|&(_, name)| name)
            .chain([last.name.as_str()])
            .collect();
        names.join(" -> ")
    }

    /// An unknown name is only a warning, since a server or a tool may lack what the game has.
    fn warn(&mut self, linked: &Linked) {
        let (text, Some(document)) = (&linked.file.text, &linked.file.document) else {
            return;
        };
        let unknown = text.unknown_extensions(self.catalog);
        let mut last_into = HashMap::new();
        let overridden = text.wires.iter().filter_map(|wire| {
            let Owner::Circuit(index) = wire.to.owner else {
                return None;
            };
            let earlier = last_into.insert((index, &wire.to.name), wire)?;
            (earlier.from != wire.from && !linked.merges(&wire.to))
                .then(|| slips::overridden(text, earlier, wire))
        });
        for problem in unknown.chain(overridden) {
            if self.unknown.is_new(&problem) {
                warn!("{}", document.warning(problem));
            }
        }
    }
}

impl<'a> Linked<'a> {
    fn new(file: &'a CircuitFile, circuits: Vec<Rc<Self>>) -> Result<Self, Problem> {
        let text = &file.text;
        let mut linked = Self {
            file,
            nesting: 1 + circuits
                .iter()
                .map(|inner| inner.nesting)
                .max()
                .unwrap_or(0),
            size: Size {
                elements: text.elements.len() as u64,
                wires: 0,
                bytes: file.bytes as u64,
                memory: file.memory,
            },
            ports: HashMap::new(),
            merging: HashSet::new(),
            circuits,
        };
        let mut size = linked.size;
        for ((name, circuit), inner) in text.circuits.iter().zip(&linked.circuits) {
            let locate = |problem: Problem| problem.within(name).within("circuits");
            // Its name goes before that of everything in it.
            size += Size {
                elements: 1,
                wires: 0,
                bytes: inner.size.elements * (name.len() as u64 + 1),
                memory: 0,
            };
            size += inner.size;
            for port in circuit.inputs.keys() {
                let locate =
                    |problem: Problem| locate(problem.on_key().within(port).within("inputs"));
                size += inner.port(port, false).map_err(locate)?;
            }
            size.check().map_err(locate)?;
        }
        for wire in &text.wires {
            let measure = |end, is_source| {
                linked
                    .measure(end, is_source)
                    .map_err(|problem| text.at_wire(wire, is_source, problem))
            };
            let (source, targets) = (measure(&wire.from, true)?, measure(&wire.to, false)?);
            size += Size {
                bytes: targets.bytes + targets.wires * source.bytes,
                ..targets
            };
            size.check().map_err(|problem| problem.within("wires"))?;
        }
        for (port, ends) in &text.inputs {
            let locate = |problem: Problem| problem.within(port).within("inputs");
            let mut targets = Size::default();
            for end in ends {
                targets += linked.measure(end, false).map_err(locate)?;
            }
            size += targets;
            size.check().map_err(locate)?;
            linked.ports.insert((false, port), targets);
            if ends.iter().any(|end| linked.merges(end)) {
                linked.merging.insert(port);
            }
        }
        for (port, end) in &text.outputs {
            let source = linked
                .measure(end, true)
                .map_err(|problem| problem.within(port).within("outputs"))?;
            linked.ports.insert((true, port), source);
        }
        size.check()?;
        Ok(Self { size, ..linked })
    }

    /// The ends of elements that an end stands for, counted as wires.
    fn measure(&self, end: &End, is_source: bool) -> Result<Size, Problem> {
        match end.owner {
            Owner::Circuit(index) => self.circuits[index as usize].port(&end.name, is_source),
            Owner::Element(_) => Ok(Size {
                elements: 0,
                wires: 1,
                bytes: end.name.len() as u64,
                memory: 0,
            }),
        }
    }

    fn port(&self, name: &str, is_output: bool) -> Result<Size, Problem> {
        self.ports.get(&(is_output, name)).copied().ok_or_else(|| {
            let valid = self.ports.keys().filter(|port| port.0 == is_output);
            let kind = if is_output {
                "output port"
            } else {
                "input port"
            };
            Problem::unknown(kind, name, valid.map(|&(_, name)| name))
        })
    }

    fn merges(&self, input: &End) -> bool {
        match input.owner {
            Owner::Circuit(index) => self.circuits[index as usize].merging.contains(&*input.name),
            Owner::Element(index) => {
                let merge = self.file.text.elements[index as usize]
                    .1
                    .merge
                    .get(&*input.name);
                merge.is_some_and(|&merge| merge != Merge::Last)
            }
        }
    }
}
