//! `problem.xml`.

use std::path::{Component, Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use roxmltree::{Document, Node};

use crate::files;
use crate::model::text::quoted;
use crate::model::{Limits, MIB};
use crate::run::FileIo;

pub const FILE: &str = "problem.xml";
const FILE_BYTES: u64 = 16 * MIB;
const OUTPUT_BYTES: u64 = 256 * MIB;

pub struct Manifest {
    /// The whole file, which decides what is generated.
    pub text: String,
    pub limits: Limits,
    pub file_io: FileIo,
    /// The checker's points are a percentage of what a test is worth.
    pub gives_percent: bool,
    pub testset: String,
    /// The testsets that are not judged, such as pretests.
    pub other_testsets: Vec<String>,
    pub tests: Vec<Test>,
    pub groups: Vec<TestGroup>,
    pub resources: Vec<Resource>,
    pub executables: Vec<Source>,
    pub checker: Option<Source>,
    pub interactor: Option<Source>,
    pub validators: Vec<Source>,
    pub solutions: Vec<Solution>,
}

/// Its paths, like all in the manifest, are relative and stay inside the package.
pub struct Test {
    /// Counted from 1.
    pub number: usize,
    pub input: PathBuf,
    pub answer: PathBuf,
    /// The generator's name and its arguments.
    pub command: Vec<String>,
    /// The file that the generator writes, if it does not print the test.
    pub from_file: Option<String>,
    pub group: Option<String>,
    pub points: Option<f64>,
}

pub struct TestGroup {
    pub name: String,
    pub points: Option<f64>,
    /// It pays only if every test passes.
    pub is_complete: bool,
    pub dependencies: Vec<String>,
}

#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    /// Such as `cpp.g++17` or `python.3`.
    pub kind: String,
}

pub struct Resource {
    pub path: PathBuf,
    /// It is compiled with the solutions in its language.
    pub is_grader: bool,
}

pub struct Solution {
    pub source: Source,
    pub is_main: bool,
    /// Its tag for the testset that is judged.
    pub tag: String,
    /// Tags that hold for one group: its name, then the tag.
    pub group_tags: Vec<(String, String)>,
}

impl Manifest {
    pub fn read(root: &Path) -> Result<Self> {
        Self::parse(&files::read_text(&root.join(FILE), FILE_BYTES)?).context(FILE)
    }

    fn parse(text: &str) -> Result<Self> {
        let document = Document::parse(text)?;
        let problem = document.root_element();
        let judging = below(problem, "judging")
            .next()
            .context("it has no <judging>, so it is not Polygon's")?;
        let runs = judging.attribute("run-count").unwrap_or("1");
        ensure!(
            runs == "1",
            "problems that run a solution {runs} times (run-count) are not implemented"
        );
        let name = |testset: Node<'_, '_>| testset.attribute("name").unwrap_or_default().to_owned();
        let testset = below(judging, "testset")
            .min_by_key(|&testset| name(testset) != "tests")
            .context("it has no <testset>")?;
        let milliseconds = limit(testset, "time-limit", 1_000_000_000)?;
        let memory_mib = limit(testset, "memory-limit", 1 << 40)?.div_ceil(MIB);
        let stream = |attribute, standard| {
            let file =
                judging.attribute(attribute).filter(|&file| !file.is_empty() && file != standard);
            file.map(inside).transpose()
        };
        let sources = |path| below(problem, path).map(source).collect::<Result<Vec<_>>>();
        Ok(Self {
            text: text.to_owned(),
            limits: Limits {
                output_bytes: OUTPUT_BYTES,
                ..Limits::new(Duration::from_millis(milliseconds), memory_mib)
            },
            file_io: FileIo {
                input: stream("input-file", "stdin")?,
                output: stream("output-file", "stdout")?,
                is_optional: false,
            },
            gives_percent: judging.attribute("treat-points-from-checker-as-percent")
                == Some("true"),
            other_testsets: below(judging, "testset")
                .filter(|&other| other != testset)
                .map(name)
                .collect(),
            tests: tests(testset)?,
            groups: below(testset, "groups/group").map(group).collect::<Result<_>>()?,
            resources: below(problem, "files/resources/file")
                .map(resource)
                .collect::<Result<_>>()?,
            executables: sources("files/executables/executable/source")?,
            checker: sources("assets/checker/source")?.pop(),
            interactor: sources("assets/interactor/source")?.pop(),
            validators: sources("assets/validators/validator/source")?,
            solutions: below(problem, "assets/solutions/solution")
                .map(|node| solution(node, &name(testset)))
                .collect::<Result<_>>()?,
            testset: name(testset),
        })
    }
}

fn tests(testset: Node<'_, '_>) -> Result<Vec<Test>> {
    let (inputs, answers) =
        (text_of(testset, "input-path-pattern")?, text_of(testset, "answer-path-pattern")?);
    let test = |(number, node): (usize, Node<'_, '_>)| {
        let command = node.attribute("cmd").unwrap_or_default();
        // A backslash is an ordinary character of an argument, as it is on Windows.
        let words = shlex::split(&command.replace('\\', "\\\\").replace('#', "\\#"));
        Ok(Test {
            number,
            input: numbered(inputs, number)?,
            answer: numbered(answers, number)?,
            command: words.unwrap_or_else(|| command.split_whitespace().map(Into::into).collect()),
            from_file: node
                .attribute("from-file")
                .map(|file| inside(file).map(|_| file.to_owned()))
                .transpose()?,
            group: node.attribute("group").filter(|group| !group.is_empty()).map(Into::into),
            points: points(node)?,
        })
    };
    (1..).zip(below(testset, "tests/test")).map(test).collect()
}

fn group(node: Node<'_, '_>) -> Result<TestGroup> {
    let dependency = |dependency| attribute(dependency, "group").map(Into::into);
    Ok(TestGroup {
        name: attribute(node, "name")?.to_owned(),
        points: points(node)?,
        is_complete: node.attribute("points-policy") == Some("complete-group"),
        dependencies: below(node, "dependencies/dependency")
            .map(dependency)
            .collect::<Result<_>>()?,
    })
}

fn resource(node: Node<'_, '_>) -> Result<Resource> {
    let is_grader =
        below(node, "assets/asset").any(|asset| asset.attribute("name") == Some("solution"));
    Ok(Resource { path: inside(attribute(node, "path")?)?, is_grader })
}

fn solution(node: Node<'_, '_>, testset: &str) -> Result<Solution> {
    let (of_groups, of_testset): (Vec<_>, Vec<_>) = below(node, "extra-tags/extra-tag")
        .filter(|extra| extra.attribute("testset").is_none_or(|name| name == testset))
        .partition(|extra| extra.has_attribute("group"));
    let group_tag =
        |extra| Ok((attribute(extra, "group")?.to_owned(), attribute(extra, "tag")?.to_owned()));
    Ok(Solution {
        source: source(below(node, "source").next().context("a <solution> has no <source>")?)?,
        is_main: node.attribute("tag") == Some("main"),
        tag: attribute(*of_testset.last().unwrap_or(&node), "tag")?.to_owned(),
        group_tags: of_groups.into_iter().map(group_tag).collect::<Result<_>>()?,
    })
}

fn source(node: Node<'_, '_>) -> Result<Source> {
    Ok(Source {
        path: inside(attribute(node, "path")?)?,
        kind: node.attribute("type").unwrap_or_default().to_owned(),
    })
}

/// The elements at a path such as `tests/test`.
fn below<'a, 'x>(node: Node<'a, 'x>, path: &str) -> std::vec::IntoIter<Node<'a, 'x>> {
    let step = |nodes: Vec<Node<'a, 'x>>, name| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    };
    path.split('/').fold(vec![node], step).into_iter()
}

fn attribute<'a>(node: Node<'a, '_>, name: &str) -> Result<&'a str> {
    node.attribute(name).with_context(|| format!("a <{}> has no {name}", node.tag_name().name()))
}

fn text_of<'a>(node: Node<'a, '_>, child: &str) -> Result<&'a str> {
    let text = below(node, child).next().and_then(|child| child.text());
    text.map(str::trim).with_context(|| format!("<{child}> is missing"))
}

fn limit(testset: Node<'_, '_>, name: &str, max: u64) -> Result<u64> {
    let text = text_of(testset, name)?;
    let number = text.parse().ok().filter(|number| (1..=max).contains(number));
    number.with_context(|| {
        format!("<{name}> must be a whole number from 1 to {max}, not {}", quoted(text.as_bytes()))
    })
}

fn points(node: Node<'_, '_>) -> Result<Option<f64>> {
    let parse = |text: &str| {
        let points = text.parse().ok().filter(|points: &f64| points.is_finite());
        points.with_context(|| format!("points must be a number, not {}", quoted(text.as_bytes())))
    };
    node.attribute("points").map(parse).transpose()
}

/// Fills in a printf pattern such as `tests/%02d.a`.
fn numbered(pattern: &str, number: usize) -> Result<PathBuf> {
    let fill = || {
        let (start, rest) = pattern.split_once('%')?;
        let (width, end) = rest.split_once('d')?;
        let width = usize::from(if width.is_empty() { 0 } else { width.parse::<u8>().ok()? });
        Some(format!("{start}{number:0width$}{end}"))
    };
    inside(&fill().ok_or_else(|| anyhow!("the pattern {} has no %d", quoted(pattern.as_bytes())))?)
}

fn inside(path: &str) -> Result<PathBuf> {
    let plain = PathBuf::from(path.replace('\\', "/"));
    let is_inside =
        plain.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(is_inside, "the path {} leads outside the package", quoted(path.as_bytes()));
    Ok(plain)
}
