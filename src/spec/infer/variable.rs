//! Each name of a layout, with its type and the values that the samples give it.

use std::collections::BTreeSet;

use super::layout::{Column, Count, Form, Formula, Group, Id, Item, Layout, Node, Table};
use super::sample::{integer, is_digits, is_number};

/// From so many values on, what was never seen starts to mean something.
pub const MANY_VALUES: usize = 20;
const MAX_TOKENS_IN_SET: usize = 8;
/// A shorter column is 1, 2, 3 by chance.
const MIN_PERMUTATION: usize = 6;
const MAX_DECIMALS: usize = 15;

#[derive(Clone, PartialEq, Eq)]
pub enum Kind {
    Integer,
    /// With up to so many digits after the point.
    Decimal(usize),
    /// One of a few tokens.
    Token,
    Word,
    /// A word whose length is printed.
    String(Formula),
}

pub struct Variable<'a> {
    pub id: Id,
    /// Empty until the rules have shown what it is.
    pub name: String,
    pub site: Site,
    pub column: Column<'a>,
    pub kind: Kind,
    /// The values of an integer, the whole parts of a decimal, or the lengths of anything else.
    pub numbers: Vec<i128>,
    pub min: i128,
    pub max: i128,
    /// Whether the `repeat` around it is written as a first index: `a[n][m]`.
    pub is_matrix: bool,
    /// If it counts something: its least value at which nothing is empty.
    pub least_size: Option<i128>,
    /// Whether it counts blocks of several lines, such as tests.
    pub counts_blocks: bool,
    /// Whether it is constant, and in one of several formulas that give the same count.
    pub may_count_otherwise: bool,
}

/// Where the layout declares a name.
#[derive(Clone, Default)]
pub struct Site {
    /// The serial numbers of the blocks around it, the outermost first.
    pub scope: Vec<usize>,
    pub is_alone_in_line: bool,
    pub length: Option<Count>,
    /// If its line is the whole body of a `repeat`, the count of that.
    pub rows: Option<Count>,
    pub is_in_either: bool,
}

pub fn declare<'a>(layout: &Layout, table: &mut Table<'a>) -> Vec<Variable<'a>> {
    let mut walk = Walk::default();
    walk.block(&layout.nodes, &Site::default());
    let mut variables: Vec<Variable> = Vec::new();
    for (id, site) in walk.sites.into_iter().enumerate() {
        let variable = Variable::new(id, site, std::mem::take(table.column(id)), &variables);
        variables.push(variable);
    }
    let counts = layout.counts().filter_map(Count::formula);
    let lengths: Vec<Formula> = variables.iter().filter_map(Variable::string_length).collect();
    for formula in counts.chain(lengths) {
        formula.names().for_each(|id| variables[id].mark_as_size(formula.form.least_argument()));
    }
    for variable in &mut variables {
        variable.counts_blocks = walk.block_counts.iter().any(|count| count.uses(variable.id));
    }
    variables
}

#[derive(Default)]
struct Walk {
    sites: Vec<Site>,
    block_counts: Vec<Count>,
    serial: usize,
}

impl Walk {
    fn block(&mut self, nodes: &[Node], site: &Site) {
        for node in nodes {
            match node {
                Node::Line(items) => self.line(items, site),
                Node::Repeat(count, body) => {
                    let is_row = matches!(body[..], [Node::Line(_) | Node::Either(_)]);
                    if !is_row {
                        self.block_counts.push(*count);
                    }
                    let inner = Site { rows: is_row.then_some(*count), ..self.enter(site) };
                    self.block(body, &inner);
                }
                Node::Either(branches) => {
                    for branch in branches {
                        let inner = Site { is_in_either: true, ..self.enter(site) };
                        self.line(&branch.items, &inner);
                    }
                }
                Node::Query(_) => {}
            }
        }
    }

    fn enter(&mut self, site: &Site) -> Site {
        self.serial += 1;
        Site { scope: [&site.scope[..], &[self.serial]].concat(), ..site.clone() }
    }

    fn line(&mut self, items: &[Item], site: &Site) {
        let is_alone_in_line = items.len() == 1 && !site.is_in_either;
        let site = |item: &Item| Site { is_alone_in_line, length: item.length, ..site.clone() };
        self.sites.extend(items.iter().map(site));
    }
}

impl<'a> Variable<'a> {
    fn new(id: Id, site: Site, column: Column<'a>, earlier: &[Self]) -> Self {
        let numbers = column.tokens.iter().map(|token| token.len() as i128).collect();
        let mut variable = Self {
            id,
            name: String::new(),
            site,
            column,
            kind: Kind::Word,
            numbers,
            min: 0,
            max: 0,
            is_matrix: false,
            least_size: None,
            counts_blocks: false,
            may_count_otherwise: false,
        };
        variable.kind = variable.infer_kind(earlier);
        if matches!(variable.kind, Kind::Integer | Kind::Decimal(_)) {
            variable.numbers =
                variable.column.tokens.iter().filter_map(|t| whole_part(t)).collect();
        }
        variable.min = variable.numbers.iter().copied().min().unwrap_or(0);
        variable.max = variable.numbers.iter().copied().max().unwrap_or(0);
        variable.is_matrix = variable.has_matrix_shape() && !variable.has_ordered_rows();
        variable
    }

    fn infer_kind(&self, earlier: &[Self]) -> Kind {
        let tokens = &self.column.tokens;
        let are_integers = tokens.iter().all(|token| integer(token).is_some());
        let longest = self.numbers.iter().copied().max().unwrap_or(0);
        let may_be_string = !are_integers || longest >= 3 && tokens.iter().all(|t| is_digits(t));
        if may_be_string && let Some(length) = self.printed_length(earlier) {
            return Kind::String(length);
        }
        let is_bit = |byte| matches!(byte, b'0' | b'1');
        let are_bits = tokens.iter().all(|token| token.bytes().all(is_bit))
            && tokens.iter().any(|token| token.len() > 4 && token[1..].contains('1'));
        if are_integers && !are_bits {
            return Kind::Integer;
        }
        let decimals = tokens.iter().filter_map(|t| Some(t.split_once('.')?.1.len())).max();
        if let Some(decimals @ ..=MAX_DECIMALS) = decimals
            && tokens.iter().all(|token| is_number(token) && whole_part(token).is_some())
        {
            return Kind::Decimal(decimals);
        }
        let is_keyword = self.site.rows.is_some() && !self.site.is_alone_in_line;
        let repeats = if is_keyword { 2 } else { 8 };
        match self.few_tokens() {
            Some(set) if tokens.len() >= repeats * set.len() => Kind::Token,
            _ => Kind::Word,
        }
    }

    /// The formula that gives the length of every token.
    fn printed_length(&self, earlier: &[Self]) -> Option<Formula> {
        let lengths: BTreeSet<_> = self.numbers.iter().collect();
        let is_varied = lengths.len() >= 3;
        if self.is_list() || lengths.is_empty() || !(self.site.is_alone_in_line || is_varied) {
            return None;
        }
        let mut names: Vec<_> =
            earlier.iter().filter(|name| name.kind == Kind::Integer && self.sees(name)).collect();
        // The width of a grid is its second name; the length of a string is in the nearest block.
        names.sort_by_key(|name| {
            let counts_rows = self.site.rows.is_some_and(|rows| rows.uses(name.id));
            (self.site.scope.len() - name.site.scope.len(), counts_rows)
        });
        let forms = &Form::UNARY[..if is_varied { Form::UNARY.len() } else { 1 }];
        let formulas =
            forms.iter().flat_map(|&form| names.iter().map(move |n| Formula { name: n.id, form }));
        formulas.into_iter().find(|&formula| {
            self.values()
                .all(|(position, length)| self.evaluate(formula, position, earlier) == Some(length))
        })
    }

    fn has_matrix_shape(&self) -> bool {
        let is_printed =
            |count: Option<Count>| count.is_some_and(|count| count != Count::Unprinted);
        let is_row = self.string_length().is_some()
            || is_printed(self.site.length) && self.kind != Kind::Word;
        self.site.is_alone_in_line && is_printed(self.site.rows) && is_row
    }

    /// Rules on a matrix range over all of it, so rows that have a rule each must stay lists.
    fn has_ordered_rows(&self) -> bool {
        let mut rows = Group::split(&self.column.lists, &self.numbers).map(|(_, row)| row);
        self.kind == Kind::Integer
            && rows.clone().filter(|row| row.len() > 2).count() > 2
            && (rows.clone().all(|row| row.is_sorted())
                || rows.all(|row| is_permutation(row, self.min)))
    }

    pub fn mark_as_size(&mut self, least: i128) {
        self.least_size = self.least_size.max(Some(least));
    }

    /// How a rule refers to its numbers.
    pub fn term(&self) -> String {
        if self.kind == Kind::Word { format!("|{}|", self.name) } else { self.name.clone() }
    }

    pub fn string_length(&self) -> Option<Formula> {
        match self.kind {
            Kind::String(length) => Some(length),
            _ => None,
        }
    }

    /// The distinct tokens, if they are few.
    pub fn few_tokens(&self) -> Option<BTreeSet<&'a str>> {
        let mut set = BTreeSet::new();
        for token in &self.column.tokens {
            set.insert(*token);
            (set.len() <= MAX_TOKENS_IN_SET).then_some(())?;
        }
        Some(set)
    }

    pub fn characters(&self) -> BTreeSet<u8> {
        let mut is_seen = [false; 256];
        let bytes = self.column.tokens.iter().flat_map(|token| token.bytes());
        bytes.for_each(|byte| is_seen[usize::from(byte)] = true);
        (0..=u8::MAX).filter(|&byte| is_seen[usize::from(byte)]).collect()
    }

    pub fn is_list(&self) -> bool {
        self.site.length.is_some()
    }

    /// Whether it is in a list or in rows, and not a single value of its test.
    pub fn is_element(&self) -> bool {
        self.is_list() || self.site.rows.is_some()
    }

    /// Whether it counts something, or is the length of a word.
    pub fn is_size(&self) -> bool {
        self.least_size.is_some() || self.kind == Kind::Word
    }

    /// Whether it is an integer that holds data, and counts nothing.
    pub fn is_value(&self) -> bool {
        self.kind == Kind::Integer && !self.is_size() && !self.numbers.is_empty()
    }

    pub fn is_constant(&self) -> bool {
        self.min == self.max
    }

    /// Whether it is constant over enough values to show that the generator never varies it.
    pub fn is_steady(&self) -> bool {
        self.is_constant() && self.numbers.len() >= MANY_VALUES
    }

    /// Whether -1 is its only negative value, and so stands for "none".
    pub fn has_sentinel(&self) -> bool {
        self.is_value() && self.min == -1 && self.max > 1
    }

    /// Whether `other` has one value wherever this has any.
    pub fn sees(&self, other: &Self) -> bool {
        self.id != other.id && !other.is_list() && self.site.scope.starts_with(&other.site.scope)
    }

    /// Whether the values of the two pair up one to one.
    pub fn is_in_step(&self, other: &Self) -> bool {
        self.site.scope == other.site.scope
            && self.site.length == other.site.length
            && self.site.length != Some(Count::Unprinted)
    }

    /// Each number, after its position.
    pub fn values(&self) -> impl Iterator<Item = (usize, i128)> + Clone {
        self.column.positions.iter().copied().zip(self.numbers.iter().copied())
    }

    /// The groups that a rule such as `distinct` ranges over.
    pub fn groups(&self) -> &[Group] {
        if self.is_list() && !self.is_matrix { &self.column.lists } else { &self.column.repeats }
    }

    /// Whether each list, or each run of rows, has every number from the least on once.
    pub fn is_permutation(&self) -> bool {
        self.is_value()
            && self.is_element()
            && !self.site.is_in_either
            && matches!(self.min, 0 | 1)
            && !self.is_constant()
            && (self.numbers.len() >= MIN_PERMUTATION
                || self.is_list() && !self.numbers.is_sorted())
            && self.number_groups().all(|(_, group)| is_permutation(group, self.min))
    }

    pub fn number_groups(&self) -> impl Iterator<Item = (usize, &[i128])> + Clone {
        Group::split(self.groups(), &self.numbers)
    }

    /// The number of `other`, which this sees, that goes with this one's value at `position`.
    pub fn lookup(&self, other: &Self, position: usize) -> Option<i128> {
        let next = other.column.positions.partition_point(|&p| p < position);
        other.numbers.get(if other.id < self.id { next.checked_sub(1)? } else { next }).copied()
    }

    pub fn evaluate(&self, formula: Formula, position: usize, all: &[Self]) -> Option<i128> {
        let value = |id: Id| self.lookup(&all[id], position)?.try_into().ok();
        formula.evaluate(value).map(|value| value as i128)
    }

    /// The numbers of the two that a rule on both compares. Empty if no rule may name both.
    pub fn pairs<'v>(&'v self, other: &'v Self) -> Box<dyn Iterator<Item = (i128, i128)> + 'v> {
        if self.is_in_step(other) {
            Box::new(self.numbers.iter().copied().zip(other.numbers.iter().copied()))
        } else if self.sees(other) {
            Box::new(self.values().filter_map(|(p, x)| Some((x, self.lookup(other, p)?))))
        } else if other.sees(self) {
            Box::new(other.values().filter_map(|(p, y)| Some((other.lookup(self, p)?, y))))
        } else {
            Box::new(std::iter::empty())
        }
    }
}

/// The number rounded towards zero.
fn whole_part(token: &str) -> Option<i128> {
    match token.split_once('.') {
        Some(("-0", _)) => Some(0),
        Some((whole, _)) => integer(whole),
        None => integer(token),
    }
}

fn is_permutation(values: &[i128], first: i128) -> bool {
    let mut is_seen = vec![false; values.len()];
    values.iter().all(|value| {
        let slot = usize::try_from(value - first).ok().and_then(|index| is_seen.get_mut(index));
        slot.is_some_and(|is_seen| !std::mem::replace(is_seen, true))
    })
}
