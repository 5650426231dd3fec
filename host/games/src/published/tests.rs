use super::*;

fn parsed(bytes: &[u8]) -> Result<PublishedScores> {
    parse(&Text::decode("best.csv".into(), bytes)?)
}

#[track_caller]
fn assert_scores(bytes: &[u8], expected: [f64; 2]) {
    let shown = String::from_utf8_lossy(bytes);
    let scores = parsed(bytes).unwrap_or_else(|error| panic!("{shown}: {error}"));
    let found = ["in/a280.tsp", "in/eil51.tsp"].map(|board| scores.of_board(board));
    assert_eq!(found, expected.map(Some), "{shown}");
}

#[test]
fn any_usual_layout_gives_the_same_scores() {
    for text in [
        "a280,2579\neil51,426",
        "instance,cost,time_to_best\na280,2579,12\neil51,426,3",
        "instance,objective,best_bound\na280,2579,12\neil51,426,3",
        "instance,UB,best LB\na280,2579,12\neil51,426,3",
        "instance,cost,year published\na280,2579,1991\neil51,426,1969",
        "instance,best\r\na280.tsp,2579\r\neil51.tsp,426\r\n,\r\n",
        "\u{feff}sep=;\nName;Optimum;\n\"a280\";\"2579\";\neil51;426;\n",
        "a280\t2579\n\neil51\t426\t\n",
        "a280 : 2579\ndsj1000 : 18660188 (CEIL_2D)\neil51 : 426\n",
        "a280:2579\neil51:426",
        "a280 = 2579 # proved\neil51 = 426*",
        "Best known tours\n\ninstance best known\na280    2579\neil51   426",
        "Optima as of 2024\nname,best\na280,2579\neil51,426",
        "Optima as of 2024\na280 : 2579\neil51 : 426",
        "Optima as of 2024\na280 2579\neil51 426",
        "Optima as of 2024\nname n best\na280 280 2579\neil51 51 426",
        "| Instance | n | BKS |\n|---|--:|--:|\n| a280 | 280 | 2579 |\n| eil51 | 51 | 426 |",
        "name,best\nopen,\na280,2579\neil51,426",
        "best,instance\n2579,a280\n426,eil51",
        ",name,lower bound,best\n0,a280,2000,2579.0\n1,eil51,400,426.0\n2,open,1,?",
        "name,best\na280,2579\nname,best\neil51,426\neil51,426",
        "a280;2 579\neil51;426",
        "a280,\"2,579.00\"\neil51,426.00",
        "a280;2.579,00\neil51;4,26E+02",
    ] {
        assert_scores(text.as_bytes(), [2579.0, 426.0]);
    }
    let units = "\u{feff}a280\t2579\r\neil51\t426\r\n".encode_utf16();
    let bytes: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
    assert_scores(&bytes, [2579.0, 426.0]);
}

#[test]
fn one_number_shows_the_decimal_mark_of_all() {
    assert_scores(b"a280;2,579\neil51;0,5", [2.579, 0.5]);
    assert_scores(b"a280;2.579\neil51;1.000.000", [2579.0, 1e6]);
    assert_scores(b"a280\t2,579\neil51\t1,000,000", [2579.0, 1e6]);
    assert_scores("a280,2.579\neil51,−4".as_bytes(), [2.579, -4.0]);
}

#[test]
fn what_cannot_be_read_surely_is_refused_with_its_line() {
    for (text, expected) in [
        ("a;1\nb;2,579", "best.csv:2: 2,579 could have decimals or"),
        ("a,1\nb,2x\nc,3", "best.csv:2: '2x' is not a number"),
        ("a,2x\nb,2\nc,3", "best.csv:1: '2x' is not a number"),
        ("name,best\na,NaN\nb,2", "best.csv:2: 'NaN' is not a number"),
        ("a,1\nb,inf", "best.csv:2: 'inf' is not a number"),
        ("a,1\nb\nc,3", "best.csv:2: 'b' has no score"),
        ("a,1\nA,2", "best.csv:2: A is given both 1 and 2"),
        ("a,280,2579", "best.csv:1: several columns"),
        ("a,1\nb,2,579", "best.csv:1: several columns"),
        (
            "name,best\na,1\nb,2,579",
            "best.csv:3: this row has more cells",
        ),
        ("name,best", "best.csv: there are no scores"),
    ] {
        let error = parsed(text.as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{text}: {error}");
    }
}
