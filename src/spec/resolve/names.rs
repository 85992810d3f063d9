//! What a written name refers to, and what type the rules give it.

use std::collections::BTreeMap;

use super::Resolver;
use crate::spec::diagnostic::Fault;
use crate::spec::limits::MAX_DECIMALS;
use crate::spec::model::{Branch, Kind, VarId};
use crate::spec::syntax::{
    Clause, FUNCTIONS, Field, Form, Item, Name, Number, PROPERTIES, Set, Term, Tree,
};

#[derive(Clone, Debug, Default)]
pub struct Type {
    /// None for an integer.
    pub kind: Option<Kind>,
    /// Whether a rule names `|name|`, which makes a list of characters a list of words.
    pub is_measured: bool,
}

type Types = BTreeMap<String, Type>;

/// The type of each name in the layout.
pub fn types(tree: &Tree) -> Result<Types, Fault> {
    let mut types = Types::new();
    declare(&tree.layout, &mut types);
    for rule in &tree.rules {
        apply(&rule.clause, &mut types)?;
        rule.clause.walk(&mut |term| {
            if let Form::Bars(inner) = &term.form
                && let Some(found) = type_of(inner, &mut types)
            {
                found.is_measured = true;
            }
        });
    }
    Ok(types)
}

fn declare(items: &[Item], types: &mut Types) {
    for item in items {
        match item {
            Item::Line(fields) => types.extend(fields.iter().filter_map(|field| match field {
                Field::Name { name, .. } | Field::OpenList { name, .. } => {
                    Some((name.text.clone(), Type::default()))
                }
                Field::Literal(_) => None,
            })),
            Item::Repeat { body, .. } | Item::OpenRepeat { body, .. } => declare(body, types),
            Item::Either { branches, .. } => branches.iter().for_each(|body| declare(body, types)),
        }
    }
}

fn type_of<'a>(term: &Term, types: &'a mut Types) -> Option<&'a mut Type> {
    let (Form::Name(name) | Form::Element(name, _)) = &term.form else { return None };
    let (base, _) = split_subscript(name, types).ok()?;
    types.get_mut(base)
}

fn apply(clause: &Clause, types: &mut Types) -> Result<(), Fault> {
    let is_text = |member: &Term| matches!(member.form, Form::Text(_));
    let (terms, kind) = match clause {
        Clause::All(parts) => return parts.iter().try_for_each(|part| apply(part, types)),
        Clause::In(terms, Set::Characters(_)) => (&terms[..], Kind::Character),
        Clause::In(terms, Set::Members(members)) if members.iter().any(is_text) => {
            (&terms[..], Kind::Token)
        }
        Clause::Property(name, arguments) if name.text == "decimals" => match &arguments[..] {
            [names @ .., Term { form: Form::Number(Number { digits, scale: 0 }), .. }]
                if !names.is_empty() && (0..=MAX_DECIMALS.into()).contains(digits) =>
            {
                (names, Kind::Number { scale: *digits as u32 })
            }
            _ => {
                let message = format!("`decimals` takes a name and at most {MAX_DECIMALS} digits");
                return Err(Fault::new(name.span, message, "write `decimals(x, 3)`"));
            }
        },
        _ => return Ok(()),
    };
    for term in terms {
        if let Some(found) = type_of(term, types) {
            found.kind.get_or_insert(kind.clone());
        }
    }
    Ok(())
}

/// The declared name that `name` stands for, and the subscript that it carries.
fn split_subscript<'a>(name: &'a Name, types: &Types) -> Result<(&'a str, &'a str), Fault> {
    let text = name.text.as_str();
    if types.contains_key(text) {
        return Ok((text, ""));
    }
    if let Some((base, subscript)) = text.rsplit_once('_').filter(|(b, _)| types.contains_key(*b)) {
        let is_free = |c: char| "ij,".contains(c) || !types.contains_key(&c.to_string());
        let is_letters = subscript.chars().all(|c| c == ',' || c.is_alphabetic() && is_free(c));
        if is_letters && (1..=2).contains(&subscript.replace(',', "").len()) {
            return Ok((base, subscript));
        }
        let hint = match subscript.contains(['i', 'j']) {
            true => format!(
                "write an order as `increasing({base})`, or a neighbour as `{base}[index({base}) + 1]`"
            ),
            false => {
                format!("write one element as `{base}[{subscript}]`, and every element as `{base}`")
            }
        };
        let message = format!("the subscript of `{text}` does not mean every element");
        return Err(Fault::new(name.span, message, hint));
    }
    let mut readings = ["i", "j", "ij"].into_iter().filter_map(|subscript| {
        let base = text.strip_suffix(subscript)?;
        (types.contains_key(base) && !types.contains_key(subscript)).then_some((base, subscript))
    });
    match (readings.next(), readings.next()) {
        (Some(only), None) => Ok(only),
        _ => Err(unknown(name, types)),
    }
}

fn unknown(name: &Name, types: &Types) -> Fault {
    let text = name.text.as_str();
    let letters: Vec<String> = text.chars().map(String::from).collect();
    let stem = text.trim_end_matches(|c: char| c.is_ascii_digit());
    let known = || types.keys().map(String::as_str);
    let is_near = |other: &&str| text.len() > 2 && strsim::osa_distance(other, text) == 1;
    let similar = known()
        .find(|other| other.eq_ignore_ascii_case(&text.replace('_', "")))
        .or_else(|| known().chain(FUNCTIONS).chain(PROPERTIES).find(is_near));
    let hint = match similar {
        Some(similar) => format!("did you mean `{similar}`?"),
        None if text == "i" || text == "j" => "the position of `a` is `index(a)`".to_owned(),
        None if letters.iter().all(|letter| types.contains_key(letter)) => {
            format!("write a product as `{}`", letters.join("*"))
        }
        None if types.contains_key(stem) => {
            format!("write one element as `{stem}[{}]`", &text[stem.len()..])
        }
        None => format!("the layout has: {}", known().collect::<Vec<_>>().join(" ")),
    };
    Fault::new(name.span, format!("`{text}` is not in the layout"), hint)
}

impl Resolver<'_> {
    /// Each variable that `name` can stand for.
    pub(super) fn variants(&self, name: &Name) -> Result<Vec<VarId>, Fault> {
        let (base, _) = split_subscript(name, &self.types)?;
        let Some(declarations) = self.declarations.get(base) else {
            let message = format!("`{base}` is used before the input gives it");
            return Err(Fault::new(name.span, message, "a length may use only earlier names"));
        };
        let mut vars: Vec<_> = declarations.iter().map(|declaration| declaration.var).collect();
        vars.dedup();
        Ok(vars)
    }

    pub(super) fn lookup(&mut self, name: &Name) -> Result<VarId, Fault> {
        let variants = self.variants(name)?;
        let chosen = variants.iter().find(|var| self.chosen.contains(var));
        let var = *chosen.unwrap_or(&variants[variants.len() - 1]);
        let (base, subscript) = split_subscript(name, &self.types)?;
        let is_visible = |path: &[_]| path.iter().zip(&self.path).all(|(a, b)| !excludes(a, b));
        if !self.declarations[base].iter().any(|declaration| is_visible(&declaration.path)) {
            let message = format!("`{base}` belongs to another branch");
            return Err(Fault::new(name.span, message, "declare it in this branch too"));
        }
        if !subscript.is_empty() {
            self.subscripts.push((var, subscript.replace(',', "")));
        }
        Ok(var)
    }

    /// The letter, if `term` is a subscript such as the `i` of `a[i]`.
    pub(super) fn free_subscript<'t>(&self, term: &'t Term) -> Option<&'t str> {
        let Form::Name(Name { text, .. }) = &term.form else { return None };
        (matches!(text.as_str(), "i" | "j" | "k") && !self.types.contains_key(text)).then_some(text)
    }
}

/// Whether these are two branches of one `either`.
pub fn excludes(a: &Branch, b: &Branch) -> bool {
    a.selector == b.selector && a.number != b.number
}
