//! Loads the files that a circuit file uses, checks them against each other, and measures what they expand to.

use std::{collections::BTreeMap, ops::AddAssign, rc::Rc};

use bevy::{asset::AssetPath, platform::collections::HashMap, prelude::*};
use bevy_sluice_core::{
    file::{FileError, Problem, load_file},
    is_on_its_way,
};

use super::{CircuitFile, format::End, memory};
use crate::network::{Catalog, UnknownNames};

const MAX_NESTING: usize = 32;
const MAX_ELEMENTS: u64 = 1_000_000;
const MAX_WIRES: u64 = 4_000_000;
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
    pub circuits: BTreeMap<&'a str, Rc<Linked<'a>>>,
    nesting: usize,
    size: Size,
    /// What one wire to or from each port becomes, by (is an output, name).
    ports: HashMap<(bool, &'a str), Size>,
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
        let checked = self
            .check_extensions(file)
            .and_then(|()| Linked::new(file, circuits));
        let linked = Rc::new(checked.map_err(|problem| Stop::Fault(file.error(problem)))?);
        self.linked.insert(id, linked.clone());
        Ok(linked)
    }

    fn link_sub_circuits(
        &mut self,
        id: AssetId<CircuitFile>,
        file: &'a CircuitFile,
    ) -> Result<BTreeMap<&'a str, Rc<Linked<'a>>>, Stop> {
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
        let mut circuits = BTreeMap::new();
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
            circuits.insert(name.as_str(), self.link(id, inner)?);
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
    fn check_extensions(&mut self, file: &CircuitFile) -> Result<(), Problem> {
        let Some(document) = &file.document else {
            return Ok(());
        };
        for (name, wiring) in &file.text.elements {
            let locate = |problem: Problem| problem.within(name.as_str()).within("elements");
            self.catalog.check(wiring).map_err(locate)?;
            if let Some(problem) = self
                .catalog
                .find_unknown(wiring)
                .filter(|problem| self.unknown.is_new(problem))
            {
                warn!("{}", document.warning(locate(problem)));
            }
        }
        Ok(())
    }
}

impl<'a> Linked<'a> {
    fn new(file: &'a CircuitFile, circuits: BTreeMap<&'a str, Rc<Self>>) -> Result<Self, Problem> {
        let text = &file.text;
        let mut linked = Self {
            file,
            nesting: 1 + circuits
                .values()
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
            circuits,
        };
        text.try_visit_ends(|end, _| linked.measure(end).map(drop))?;

        let mut size = linked.size;
        for (&name, inner) in &linked.circuits {
            let locate = |problem: Problem| problem.within(name).within("circuits");
            // Its name goes before that of everything in it.
            size += Size {
                elements: 1,
                wires: 0,
                bytes: inner.size.elements * (name.len() as u64 + 1),
                memory: 0,
            };
            size += inner.size;
            for port in text.circuits[name].inputs.keys() {
                size += linked
                    .measure(End {
                        owner: name,
                        name: port,
                        is_source: false,
                    })
                    .map_err(|problem| {
                        locate(problem.on_key().within(port.as_str()).within("inputs"))
                    })?;
            }
            size.check().map_err(locate)?;
        }
        for wire in &text.wires {
            let (source, targets) = (
                linked.measure(End::new(&wire.from, true))?,
                linked.measure(End::new(&wire.to, false))?,
            );
            size += Size {
                bytes: targets.bytes + targets.wires * source.bytes,
                ..targets
            };
            size.check().map_err(|problem| problem.within("wires"))?;
        }
        for (port, ends) in &text.inputs {
            let mut targets = Size::default();
            for end in ends {
                targets += linked.measure(End::new(end, false))?;
            }
            size += targets;
            size.check()
                .map_err(|problem| problem.within(port.as_str()).within("inputs"))?;
            linked.ports.insert((false, port), targets);
        }
        for (port, end) in &text.outputs {
            linked
                .ports
                .insert((true, port), linked.measure(End::new(end, true))?);
        }
        size.check()?;
        Ok(Self { size, ..linked })
    }

    /// The ends of elements that an end stands for, counted as wires.
    fn measure(&self, end: End) -> Result<Size, Problem> {
        let Some(inner) = self.circuits.get(end.owner) else {
            return Ok(Size {
                elements: 0,
                wires: 1,
                bytes: end.name.len() as u64,
                memory: 0,
            });
        };
        inner
            .ports
            .get(&(end.is_source, end.name))
            .copied()
            .ok_or_else(|| {
                let valid = inner
                    .ports
                    .keys()
                    .filter(|(is_output, _)| *is_output == end.is_source);
                Problem::unknown(
                    if end.is_source {
                        "output port"
                    } else {
                        "input port"
                    },
                    end.name,
                    valid.map(|&(_, name)| name),
                )
            })
    }
}
