//! The readers of graph files.

use sprague_core::budget::Budget;
use sprague_core::game::joined;

use super::Header;
use super::file::GraphFile;

fn read_as(text: &str, header: Header) -> Result<GraphFile, String> {
    GraphFile::read("g", text.to_owned(), header, &Budget::unlimited()).map_err(|fault| fault.to_string())
}

fn edges(text: &str) -> String {
    let file = read_as(text, Header::Guess).unwrap();
    joined(file.edges.iter().map(|&(a, b)| format!("{}>{}", file.labels.name(a), file.labels.name(b))), " ")
}

#[test]
fn every_format_gives_the_same_graph() {
    for text in [
        "0 1\n0 2\n2 3",
        "# moves\n\n0\t1\n0   2  # second\n2 -> 3\n",
        "0,1\n,\n0, 2,\n\"2\",\"3\"\n",
        "0；1\n0;2\n2;3\n",
        "Moves\n\nSource;Target\n0;1\n0;2\n2;3\n",
        "weight,to,from\n9,1,0\n9,2,0\n,3,2\n",
        "0 1 {}\n0 2 {'weight': 1}\n2 3 {}\n",
        "0 1 {'weight': 7, 'color': 'red'}\n0 2 {'weight': 7, 'color': 'a;b'}\n2 3 {'weight': 7, 'color': 'red'}\n",
        "0,1,{'w': 7, 'c': 2}\n0,2,{}\n2,3,{'w': 1}\n",
        "0 1 1.5\n0 2 -2\n2 3 1e-3 # light\n",
        "0 1 1,5\n0 2 2,5\n2 3 0,5\n",
        "0;1;1,5\n0;2;2\n2;3;3\n",
        "0,1,7\n0,2,8\n2,3,9\n",
        "4 3\n0 1 9\n0 2 9\n2 3 9\n",
        "0 1 # a, b\n0 2 # c, d\n2 3 # e, f\n",
        "source target\n0 1 {}\n0 2 {}\n2 3 {}\n",
        "#from #to\n0 1\n0 2\n2 3\n",
        "Start,End\n0,1\n0,2\n2,3\n",
        "sep=;\nFromNodeId;to_id\n0;1\n0;2\nFromNodeId;to_id\n2;3\n",
        "from,to,note\n0,1,\"two\n# lines\"\n0,2,#N/A\n2,3,5\" wide\n",
        "4 3\n0 1\n0 2\n2 3\n",
        "4\n0 1\n0 2\n2 3\n",
        "digraph { 0 -> 1; 0 -> 2 -> 3 }",
        "/* c */ strict digraph \"g\" {\nrankdir=LR; node [shape=box]\n0 -> {1 2} [label=<<b>x</b>>]\n\"2\":n -> 3\n}",
        ">>graph6<<Cp\n",
    ] {
        assert_eq!(edges(text), "0>1 0>2 2>3", "{text}");
    }
    assert_eq!(edges("New York,\"Ohio, \"\"US\"\"\"\n"), "New York>Ohio, \"US\"");
    assert_eq!(edges("0,0 0,1\n007 7"), "0,0>0,1 007>7");
    assert_eq!(edges("digraph { subgraph s { a -> b } -> { c { d } } }"), "a>b a>c a>d b>c b>d");
}

#[test]
fn a_line_of_sizes_is_a_header_only_if_it_fits() {
    let guessed = read_as("5 2\n1 2\n2 3\n", Header::Guess).unwrap();
    assert_eq!((guessed.labels.len(), guessed.edges.len()), (5, 2));
    assert!(guessed.remarks[0].contains("header=no"));
    assert_eq!(read_as("5 2\n1 2\n2 3\n", Header::Absent).unwrap().edges.len(), 3);
    assert_eq!(edges("5 2\n1 2\n2 6\n"), "5>2 1>2 2>6");
    assert_eq!(edges("3 2\n3 1 5\n2 1 4\n"), "3>1 2>1");
    assert_eq!(edges("4 2 {}\n1 2 {}\n2 3 {}\n"), "4>2 1>2 2>3");
    assert_eq!(edges("source target {}\na b {}\n"), "source>target a>b");
    assert_eq!(read_as("u,v\na,b\nu,v\nb,c", Header::Present).unwrap().edges.len(), 2);
    assert_eq!(edges("5 3\n1 2\n2 3\n"), "5>3 1>2 2>3");
    assert_eq!(read_as("a b\nc d\n", Header::Present).unwrap().edges.len(), 1);
}

#[test]
fn a_malformed_file_gets_its_line() {
    for (text, line) in [
        ("a b\n\nc\n", 3),
        ("a b\nb c d\n", 2),
        ("1,2, c\n", 1),
        ("0 1 2\n1 3\n", 2),
        ("0 -> 1, 2\n", 1),
        ("1 -- 2\n2 -- 3\n", 1),
        ("edge 1 2\nedge 2 3\n", 1),
        ("graph {\na – b }", 2),
        ("a,b\nc,\"d\ne,f\"\n", 2),
        ("p edge 3 2\ne 1 2\n", 1),
        ("p edge 3 1\ne 0 2\n", 2),
        ("p edge 3 2\ne 1 2\na 2 3\n", 3),
        ("c no sizes\ne 1 2\ne 2 3\n", 2),
        ("digraph {\na-b }", 2),
        ("digraph {\na -> subgraph s b }", 2),
        ("a,b\nc,\"d\n", 2),
        ("a,b\nNew York\n", 2),
        ("from,to\na,\n", 2),
        ("a b\n\u{fffd} c\n", 2),
        ("digraph {\na -> b\nc -- d }", 3),
        ("digraph {\na -> ;\n}", 2),
        ("graph {\na -- b [x=\"\n}", 2),
        ("digraph {\na -> b\n", 2),
        ("digraph { a }\ndigraph { b }", 2),
        (">>graph6<<Cpp", 1),
        ("Cp\nCp\n", 2),
    ] {
        let fault = read_as(text, Header::Guess).err().unwrap_or_default();
        assert!(fault.contains(&format!("line {line}:")), "{text}: {fault}");
    }
}

#[test]
fn deep_nesting_needs_no_stack() {
    assert_eq!(edges(&format!("digraph {{ a -> {}b{} }}", "{".repeat(100_000), "}".repeat(100_000))), "a>b");
}

fn refusal(text: &str) -> String {
    read_as(text, Header::Guess).err().unwrap_or_default()
}

#[test]
fn a_label_keeps_what_could_be_a_separator_or_a_comment() {
    for (text, expected) in [
        ("from,to\nroom # 1,room # 2\nroom # 2,room", "room # 1>room # 2 room # 2>room"),
        ("room # 1,room # 2\nroom # 2,room # 3", "room # 1>room # 2 room # 2>room # 3"),
        ("from,to\n#1,#2\n#2,#3", "#1>#2 #2>#3"),
        ("a,#1\n#1,b\n#old,c\n# note, too", "a>#1 #1>b"),
        ("a,%1\n%1,b\n% note, too", "a>%1 %1>b"),
        ("(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}", "(0, 0)>(0, 1) (0, 1)>(1, 1)"),
        ("0,0 0,1\n0,0 1,0\n0,1 1,1\n1,0 1,1", "0,0>0,1 0,0>1,0 0,1>1,1 1,0>1,1"),
        ("New York,Boston,3", "New York>Boston"),
        ("{1} {}\n{1,2} {1}", "{1}>{} {1,2}>{1}"),
        ("from,to,weight\n\"甲、乙\",丙，丁,1", "甲、乙>丙,丁"),
        ("\"“a”\",\"a–b\"\n\"a–b\",a-b", "“a”>a–b a–b>a-b"),
        ("\"a ” b\" “c d”", "a ” b>c d"),
    ] {
        assert_eq!(edges(text), expected, "{text}");
    }
    assert!(refusal("1,2 # note\n2,3").contains("a label and a comment"));
    for text in
        ["a,b\n#N/A,b", "a,b\nb,#REF!", "a b\n#DIV/0! b", "a,b,1\nb,c,#NUM!", "from,to\n####,b", "from,to\nb,####"]
    {
        assert!(refusal(text).contains("line 2: `#") && refusal(text).contains("error value"), "{text}");
    }
}

#[test]
fn a_first_row_of_unknown_words_is_ambiguous() {
    for text in ["Von,Nach\na,b\nb,c", "起点;终点\n1;2", "u\tv\na\tb", "u v\n1 2\n2 3", "0,1\na,b", "0,1,2\na,b,7"]
    {
        assert!(refusal(text).contains("line 1") && refusal(text).contains("-p header="), "{text}");
        let count = |header| read_as(text, header).unwrap().edges.len();
        assert_eq!(count(Header::Absent), count(Header::Present) + 1);
    }
    assert!(refusal("u,v,w\n1,2,3").contains("-p header=yes"));
    assert_eq!(read_as("u,v,w\n1,2,3", Header::Present).unwrap().edges.len(), 1);
    assert_eq!(edges("a,b\nb,c"), "a>b b>c");
    assert_eq!(edges("a b\nc d"), "a>b c>d");
    assert_eq!(edges("start,end\nstart,a"), "start>end start>a");
}

#[test]
fn dimacs_has_its_lone_vertices_and_each_edge_once() {
    for (text, is_undirected) in [
        ("c a path\np edge 4 2\nn 1 5\ne 1 2\nc more\ne 2 3\n", true),
        ("p col 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", true),
        ("p edge 4 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", true),
        ("p tw 4 2\n1 2\n2 3\n", true),
        ("p sp 4 2\na 1 2 9\na 2 3 9\n", false),
    ] {
        let file = read_as(text, Header::Guess).unwrap();
        assert_eq!((edges(text).as_str(), file.labels.len(), file.is_undirected), ("1>2 2>3", 4, is_undirected));
    }
}

#[test]
fn dot_keeps_its_strings_and_its_subgraphs() {
    for (body, expected) in [
        ("a [label=\"“\"]; a -> b; b [label=\"”\"]", "a>b"),
        ("a [label=<＞>] /* ∗/ x -> y */ a → “b c”", "a>b c"),
        ("\"a–b\" -> \"a-b\"; \"ｃ\" -> ｄ -> ｃ", "a–b>a-b ｃ>d d>ｃ"),
        ("subgraph s { a b } c -> subgraph s { }", "c>a c>b"),
        ("subgraph s { a } subgraph \"s\" { b } -> c", "a>c b>c"),
        ("subgraph s { subgraph t { a } } c -> subgraph s { d -> subgraph t { } }", "d>a c>a c>d"),
        ("subgraph s { subgraph t { a } } c -> subgraph t { b }", "c>b"),
        ("a -> { } -> b; b -> -1", "b>-1"),
    ] {
        assert_eq!(edges(&format!("digraph {{ {body} }}")), expected, "{body}");
    }
}

#[test]
fn a_label_is_found_as_it_is_written_or_typed() {
    let labels = read_as("\"a–b\" a-b\n\"it’s\" (0, 1)", Header::Guess).unwrap().labels;
    assert_eq!(labels.all_typed("{a–b,ａ-b,it's,(0, 1)}"), Ok(vec![0, 1, 2, 3]));
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (text, format) in [
        ("<?xml version='1.0'?>\n<graphml xmlns='x'>\n</graphml>", "GraphML"),
        ("<gexf version='1.2'>", "GEXF"),
        ("graph [\n node [\n id 0\n ]\n]", "GML"),
        ("Creator \"me\"\ngraph\n[\n]", "GML"),
        ("% a net\n*Vertices 2\n*Edges\n1 2", "Pajek"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 1.0", "Matrix Market"),
        ("{\n \"directed\": false,\n \"nodes\": []\n}", "JSON node-link"),
        ("[[0, 1], [1, 2]]", "JSON"),
        ("{0: [1, 2], 1: []}", "Python"),
        (":Fa@x^", "sparse6"),
        ("&DI?AO?", "digraph6"),
        ("LEDA.GRAPH\nvoid\nvoid", "LEDA"),
        ("graph TD\nA-->B", "Mermaid"),
        ("1 First\n2 Second\n#\n1 2\n", "Trivial Graph Format"),
        ("a: b\nb: c", "adjacency list"),
        ("0 1 0\n1 0 1\n0 1 0", "adjacency matrix"),
        ("3\n0 5 0\n5 1 2\n0 2 0", "adjacency matrix"),
        (",a,b\na,0,1\nb,1,0", "adjacency matrix"),
        ("0,1,0,0\n1,0,1,0\n0,1,0,1\n0,0,1,0", "adjacency matrix"),
    ] {
        assert!(refusal(text).contains(format), "{text}: {}", refusal(text));
    }
}

#[test]
fn a_guess_is_remarked_on() {
    for (text, remark) in [
        ("1 2 3\n2 3 4", "read as a weight"),
        ("1,2.0\n2,3.0", "`2` and `2.0` are two vertices"),
        ("from,to\n#1,a\na,b", "line 2: read as a comment"),
        ("Start,End\na,b", "read as a header"),
    ] {
        assert!(read_as(text, Header::Guess).unwrap().remarks.concat().contains(remark), "{text}");
    }
}
