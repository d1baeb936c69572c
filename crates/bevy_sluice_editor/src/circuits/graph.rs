//! The graph of one file: its nodes with their places, and the part of them that is in view.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use bevy_egui::egui::{self, Color32, Id, Pos2, Rect, Stroke, Ui, Vec2, emath::TSTransform, vec2};
use bevy_sluice_core::{Digest, file::parse_value};
use bevy_sluice_wiring::CircuitDocument;
use egui_snarl::{
    InPinId, OutPinId, Snarl,
    ui::{BackgroundPattern, NodeLayout, PinPlacement, SnarlStyle, SnarlWidget},
};

use super::{
    Documents,
    edit::{Edit, Pin},
    layout,
    nodes::{self, Node, keys},
    viewer::Viewer,
};
use crate::widgets::path;

/// Of a larger file, only the nodes nearest to one are shown.
const MAX_NODES: usize = 250;

const SCALES: [f32; 2] = [0.2, 1.6];

/// Text is unreadable below this scale, so a graph that needs less opens at its left end.
const LEAST_OPENING_SCALE: f32 = 0.75;

pub(super) enum Look {
    /// At all of it, unless that would be too small to read.
    Opening,
    Everything,
    At(String),
}

#[derive(Default)]
pub(super) struct Graph {
    pub snarl: Snarl<Node>,
    /// The revision of the documents that it was built from.
    pub revision: Option<u64>,
    /// The digest of its own file then.
    text: u64,
    /// How many nodes the file has.
    pub count: usize,
    /// The node that a large file is shown around.
    pub centre: Option<String>,
    /// Nodes that were added here, and so are shown however far they are from the centre.
    pub pinned: Vec<String>,
    /// The part of the screen that it has.
    screen: Option<Rect>,
    /// Places that the file does not give. They are kept, so that nodes do not jump on an edit.
    pub places: HashMap<String, Pos2>,
    /// Nodes as they were last drawn.
    pub rects: HashMap<String, Rect>,
    pub to_screen: TSTransform,
    pub look: Option<Look>,
    /// Its plots, while another file is shown.
    pub plotted: Vec<(bool, Pin)>,
    /// The places that the last build gave, which tell what has been dragged since.
    built: HashMap<String, Pos2>,
    /// Nodes are laid out once they have been drawn, and so measured.
    frames_to_arrange: u8,
}

impl Graph {
    pub fn build(&mut self, circuit: &CircuitDocument, documents: &Documents) {
        let names = circuit.elements().map(|(name, _)| name.to_owned());
        let names: Vec<_> = names.chain(keys(circuit, &path!["circuits"])).collect();
        self.count = names.len();
        let shown = nearest(circuit, &names, self.centre.as_deref());
        let nodes = nodes::nodes(
            circuit,
            |name| shown.contains(name) || self.pinned.iter().any(|own| own == name),
            |file| documents.get(file),
        );
        let layout = circuit
            .text()
            .get(&path!["layout"])
            .and_then(|map| parse_value(map).ok());
        let layout: HashMap<String, (f32, f32)> = layout.unwrap_or_default();

        let is_first = self.revision.replace(documents.revision).is_none();
        if is_first {
            self.look = self.look.take().or(Some(Look::Opening));
        }
        // A sub-circuit whose file arrives late gains its pins, so an untouched graph is laid out again.
        let pins = |node: &Node| node.inputs.len() + node.outputs.len();
        let text = Digest::of(circuit.text().bytes());
        if std::mem::replace(&mut self.text, text) == text
            && self.pinned.is_empty()
            && !self.snarl.nodes().map(pins).eq(nodes.iter().map(pins))
        {
            self.places.clear();
            self.look = self.look.take().or(Some(Look::Opening));
        }
        let mut ids = HashMap::new();
        self.snarl = Snarl::new();
        self.built.clear();
        for node in nodes {
            let at = layout
                .get(&node.name)
                .map(|&at| at.into())
                .or(self.places.get(&node.name).copied());
            if at.is_none() {
                self.frames_to_arrange = 3;
            }
            self.built.extend(at.map(|at| (node.name.clone(), at)));
            ids.insert(
                node.name.clone(),
                self.snarl.insert_node(at.unwrap_or_default(), node),
            );
        }
        for [from, to] in circuit.wires() {
            let ends = || {
                let (source, target) = (*ids.get(from.0)?, *ids.get(to.0)?);
                let output = self.snarl[source]
                    .outputs
                    .iter()
                    .position(|output| output.0 == from.1)?;
                let input = self.snarl[target]
                    .inputs
                    .iter()
                    .position(|input| input == to.1)?;
                Some((
                    OutPinId {
                        node: source,
                        output,
                    },
                    InPinId {
                        node: target,
                        input,
                    },
                ))
            };
            if let Some((from, to)) = ends() {
                self.snarl.connect(from, to);
            }
        }
    }

    /// The places that a fresh layout gives.
    pub fn arranged(&self) -> Vec<(String, Pos2)> {
        let size = |node: &Node| {
            self.rects
                .get(&node.name)
                .map_or(vec2(180.0, 80.0), Rect::size)
        };
        let sizes: Vec<Vec2> = self.snarl.nodes().map(size).collect();
        let mut wires: Vec<_> = self
            .snarl
            .wires()
            .map(|(from, to)| [from.node.0, to.node.0])
            .collect();
        wires.sort_unstable();
        let names = self.snarl.nodes().map(|node| node.name.clone());
        names.zip(layout::arrange(&sizes, &wires)).collect()
    }

    /// Room for a new node, as near to the middle of the view as there is any.
    pub fn free_place(&self) -> Pos2 {
        let size = vec2(190.0, 90.0);
        let view = self
            .screen
            .map_or(Rect::ZERO, |screen| self.to_screen.inverse() * screen);
        let steps = (-20..=20)
            .flat_map(|x| (-20..=20).map(move |y| vec2(40.0 * x as f32, 25.0 * y as f32)));
        let free = steps.map(|step| Rect::from_center_size(view.center() + step, size));
        let free = free.filter(|spot| {
            self.rects
                .values()
                .all(|rect| !rect.expand(12.0).intersects(*spot))
        });
        let cost = |spot: &Rect| {
            (
                !view.contains_rect(*spot),
                spot.center().distance(view.center()) as u32,
            )
        };
        free.min_by_key(cost).map_or(view.center(), |spot| spot.min)
    }

    /// Nodes that have no place go under those that have.
    fn place_the_rest(&mut self) {
        let placed = self.built.keys().filter_map(|name| self.rects.get(name));
        let below = placed
            .map(|rect| rect.bottom() + 30.0)
            .reduce(f32::max)
            .unwrap_or(0.0);
        let mut rest = self.arranged();
        rest.retain(|(name, _)| !self.built.contains_key(name));
        let top = rest
            .iter()
            .map(|(_, at)| at.y)
            .reduce(f32::min)
            .unwrap_or(0.0);
        for (name, at) in rest {
            let at = (at + vec2(0.0, below - top)).round();
            self.places.insert(name.clone(), at);
            self.built.insert(name, at);
        }
        self.snarl
            .nodes_info_mut()
            .for_each(|node| node.pos = self.built[&node.value.name]);
    }

    fn bounds(&self, is_counted: impl Fn(&Node) -> bool) -> Option<Rect> {
        let nodes = self.snarl.nodes_pos().filter(|(_, node)| is_counted(node));
        let rects = nodes
            .map(|(at, node)| Some(Rect::from_min_size(at, self.rects.get(&node.name)?.size())));
        rects
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .reduce(Rect::union)
    }

    /// The transform that a pending look asks for, once the nodes that it needs have been drawn.
    fn view(&mut self, screen: Rect) -> Option<TSTransform> {
        let look = self.look.as_ref().filter(|_| self.frames_to_arrange == 0)?;
        let bounds = self
            .bounds(|node| !matches!(look, Look::At(name) if *name != node.name))?
            .expand(24.0);
        let fit = (screen.size() / bounds.size()).min_elem();
        let scale = match look {
            Look::Opening => fit.clamp(LEAST_OPENING_SCALE, 1.0),
            Look::Everything => fit.clamp(SCALES[0], 1.0),
            Look::At(_) => self.to_screen.scaling.max(0.8),
        };
        let mut shift = screen.center().to_vec2() - scale * bounds.center().to_vec2();
        shift.x = shift.x.max(screen.min.x - scale * bounds.min.x);
        self.look = None;
        Some(TSTransform::new(shift, scale))
    }

    pub fn show(&mut self, ui: &mut Ui, id: Id, viewer: &mut Viewer) {
        // The view goes with the editor's top edge.
        let moved = self
            .screen
            .replace(ui.max_rect())
            .map_or(Vec2::ZERO, |last| ui.max_rect().min - last.min);
        let followed =
            (moved != Vec2::ZERO).then(|| TSTransform::from_translation(moved) * self.to_screen);
        viewer.view = self.view(ui.max_rect()).or(followed);
        viewer.area = Some((ui.layer_id(), ui.max_rect()));
        if self.frames_to_arrange > 0 {
            // Until they have their places, all lie on one spot.
            ui.set_opacity(if self.built.is_empty() { 0.0 } else { 1.0 });
        }
        SnarlWidget::new()
            .id(id)
            .style(style(ui))
            .show(&mut self.snarl, viewer, ui);
        (self.rects, self.to_screen) = (
            std::mem::take(&mut viewer.rects),
            viewer.view.unwrap_or_default(),
        );
        viewer.marked = egui_snarl::ui::get_selected_nodes(id, ui.ctx())
            .into_iter()
            .filter_map(|node| Some(self.snarl.get_node(node)?.name.clone()))
            .collect();
        if self.frames_to_arrange > 0 {
            self.frames_to_arrange -= 1;
            if self.frames_to_arrange == 0 {
                self.place_the_rest();
            }
            ui.ctx().request_discard("nodes are being measured");
        } else if !ui.input(|input| input.pointer.any_down()) && self.has_been_dragged() {
            let places = self
                .snarl
                .nodes_pos()
                .map(|(at, node)| (node.name.clone(), at));
            self.built = places.collect();
            viewer.edits.push(Edit::Place(
                BTreeMap::from_iter(self.built.clone())
                    .into_iter()
                    .collect(),
            ));
        }
    }

    fn has_been_dragged(&self) -> bool {
        self.snarl.nodes_pos().any(|(at, node)| {
            self.built
                .get(&node.name)
                .is_some_and(|built| built.distance(at) > 2.0)
        })
    }
}

/// All the names, or as many as can be shown, by their distance in wires from one.
fn nearest<'a>(
    circuit: &'a CircuitDocument,
    names: &'a [String],
    centre: Option<&'a str>,
) -> BTreeSet<&'a str> {
    if names.len() <= MAX_NODES {
        return names.iter().map(String::as_str).collect();
    }
    let mut neighbours: HashMap<&str, Vec<&str>> = HashMap::new();
    for [(from, _), (to, _)] in circuit.wires() {
        neighbours.entry(from).or_default().push(to);
        neighbours.entry(to).or_default().push(from);
    }
    let centre = centre.filter(|centre| names.iter().any(|name| name == centre));
    let (mut shown, mut queue) = (
        BTreeSet::new(),
        std::collections::VecDeque::from([centre.unwrap_or(&names[0])]),
    );
    while let Some(name) = queue.pop_front().filter(|_| shown.len() < MAX_NODES) {
        if shown.insert(name) {
            queue.extend(neighbours.remove(name).into_iter().flatten());
        }
    }
    shown
}

fn style(ui: &Ui) -> SnarlStyle {
    let node = egui::Frame::new()
        .fill(Color32::from_rgb(44, 48, 56))
        .corner_radius(5)
        .inner_margin(6);
    SnarlStyle {
        node_layout: Some(NodeLayout::coil()),
        node_frame: Some(node.stroke(Stroke::new(1.0, Color32::from_gray(78)))),
        header_frame: Some(
            egui::Frame::new()
                .corner_radius(egui::CornerRadius {
                    nw: 5,
                    ne: 5,
                    sw: 0,
                    se: 0,
                })
                .inner_margin(egui::Margin::symmetric(6, 4)),
        ),
        header_drag_space: Some(Vec2::ZERO),
        collapsible: Some(false),
        pin_placement: Some(PinPlacement::Edge),
        pin_size: Some(13.0),
        wire_width: Some(2.2),
        wire_frame_size: Some(45.0),
        bg_frame: Some(egui::Frame::new().fill(Color32::from_rgb(20, 22, 26))),
        bg_pattern: Some(BackgroundPattern::grid(vec2(50.0, 50.0), 0.0)),
        bg_pattern_stroke: Some(Stroke::new(1.0, ui.visuals().panel_fill)),
        min_scale: Some(SCALES[0]),
        max_scale: Some(SCALES[1]),
        centering: Some(false),
        ..SnarlStyle::new()
    }
}
