//! The same three stars in FITS, VOTable, Parquet and `.npz`.

use super::*;
use ::parquet::basic::Compression;
use ::parquet::data_type::{ByteArrayType, DoubleType, FixedLenByteArrayType, FloatType, Int64Type};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::io::Write;

const IDS: [i64; 3] = [6612932958705713971, 5853498713190525697, 7];
const NAMES: [&str; 3] = ["Vega", "A & B", ""];
const RA: [f64; 3] = [0.0, 90.0, 180.0];
/// In arcseconds.
const PARALLAX: [f32; 3] = [0.5, 0.25, 0.125];
const VISITS: [Option<i64>; 3] = [Some(12), None, Some(40)];

fn assert_are_the_stars(file: impl AsRef<[u8]>, parsecs: f64) {
    let Loaded { bodies, about, .. } = load(file).unwrap();
    let (details, expected) = (&bodies.details, [[2.0, 0.0, 0.0], [0.0, 4.0, 0.0], [-8.0, 0.0, 0.0]]);
    for (row, expected) in expected.into_iter().enumerate() {
        assert!(is_near(bodies.get(row).position / parsecs, expected, 1e-12), "{}", about.format);
        assert_eq!(
            (details.ids.whole(row), details.names.get(row)),
            (IDS[row] as u64, NAMES[row]),
            "{}",
            about.format
        );
        let visits = details.extra("visits").unwrap().get(row);
        assert_eq!((!visits.is_nan()).then_some(visits as i64), VISITS[row], "{}", about.format);
    }
}

fn unit(cards: &str) -> Vec<u8> {
    let card = |card: &str| card.split_once('=').map(|(key, value)| format!("{key:8}= {value:70}")).unwrap();
    format!("{:2880}", cards.split(';').map(card).collect::<String>() + "END").into_bytes()
}

/// An empty table, and then an ASCII one with a null and an implied decimal point.
pub(super) fn ascii_fits() -> Vec<u8> {
    let table = "XTENSION='TABLE';BITPIX=8;NAXIS=2;NAXIS1=16;NAXIS2=3;PCOUNT=0;GCOUNT=1;TFIELDS=2;TTYPE1='x';TFORM1='F8.3';\
                 TBCOL1=1;TNULL1=' -99.999';TTYPE2='y';TFORM2='F8.3';TBCOL2=9";
    let empty = "XTENSION='BINTABLE';BITPIX=8;NAXIS=2;NAXIS1=0;NAXIS2=0;PCOUNT=0;GCOUNT=1;TFIELDS=0";
    let rows = format!("{:2880}", "   1.500   12345 -99.999   1.000   2.000   3.000").into_bytes();
    [unit("SIMPLE=T;BITPIX=8;NAXIS=0"), unit(empty), unit(table), rows].concat()
}

/// Vectors, a float that stands for null, and a query that met its row limit, as XML and in binary.
pub(super) fn vector_votables() -> [String; 2] {
    let rows = [[1.0f32, 2.0, 3.0, 5.0], [4.0, 5.0, 6.0, 99.9]];
    let xml = rows.map(|[x, y, z, mass]| format!("<TR><TD>{x}  {y}\n{z}</TD><TD>{mass:.2}</TD></TR>"));
    let letters = BASE64_STANDARD.encode(rows.map(|row| row.map(f32::to_be_bytes).concat()).concat());
    [
        format!("<TABLEDATA>{}</TABLEDATA>", xml.concat()),
        format!("<BINARY><STREAM encoding='base64'>{letters}</STREAM></BINARY>"),
    ]
    .map(|data| {
        format!(
            "<VOTABLE\nversion='1.4'><RESOURCE>{}<TABLE><FIELD name='pos' datatype='float' arraysize='3'/>\
             <FIELD name='mass' datatype='float'><VALUES null='99.9'/></FIELD><DATA>{data}</DATA></TABLE>\
             <INFO name='QUERY_STATUS' value='OVERFLOW'/></RESOURCE></VOTABLE>",
            "<INFO/>".repeat(100)
        )
    })
}

pub(super) fn fits() -> Vec<u8> {
    let mut file = unit("SIMPLE=T;BITPIX=8;NAXIS=0");
    file.extend(unit(
        "XTENSION='BINTABLE';BITPIX=8;NAXIS=2;NAXIS1=30;NAXIS2=3;PCOUNT=0;GCOUNT=1;TFIELDS=6;TTYPE1='SOURCE_ID';TFORM1='K';\
         TTYPE2='NAME';TFORM2='6A';TTYPE3='RA';TFORM3='D';TTYPE4='DEC';TFORM4='I';TSCAL4=0.5;TZERO4=-45.0;TTYPE5='PLX';TFORM5='E';\
         TUNIT5='arcsec';TTYPE6='VISITS';TFORM6='I';TNULL6=-1",
    ));
    for row in 0..3 {
        let (name, visits) = (format!("{:6}", NAMES[row]), VISITS[row].unwrap_or(-1) as i16);
        let cells: [&[u8]; 6] = [
            &IDS[row].to_be_bytes(),
            name.as_bytes(),
            &RA[row].to_be_bytes(),
            &90i16.to_be_bytes(),
            &PARALLAX[row].to_be_bytes(),
            &visits.to_be_bytes(),
        ];
        file.extend(cells.concat());
    }
    file
}

pub(super) fn votables() -> [String; 3] {
    let whole = |data: String| {
        format!(
            r#"<?xml version="1.0"?><VOTABLE version="1.4"><RESOURCE><TABLE><FIELD name="source_id" datatype="long"/>
            <FIELD name="name" datatype="char" arraysize="*"/><FIELD name="pair" datatype="short" arraysize="2"/>
            <FIELD name="ra" datatype="double"/><FIELD name="dec" datatype="float"/><FIELD name="parallax" datatype="float" unit="arcsec"/>
            <FIELD name="visits" datatype="int"><VALUES null="-1"/></FIELD><DATA>{data}</DATA></TABLE></RESOURCE></VOTABLE>"#
        )
    };
    let xml_row = |row: usize| {
        let (name, visits) = (
            NAMES[row].replace('&', "&amp;"),
            VISITS[row].map_or("<TD/>".to_owned(), |own| format!("<TD>{own}</TD>")),
        );
        format!(
            "<TR><TD>{}</TD><TD>{name}</TD><TD>1 2</TD><TD>{}</TD><TD>0</TD><TD>{}</TD>{visits}</TR>\n",
            IDS[row], RA[row], PARALLAX[row]
        )
    };
    let binary = |tag: &str| {
        let row = |row: usize| {
            let flags =
                Vec::from_iter((tag == "BINARY2").then_some(if VISITS[row].is_none() { 2 } else { 0 }));
            let visits = VISITS[row].unwrap_or(if flags.is_empty() { -1 } else { 0 }) as i32;
            let cells: [&[u8]; 9] = [
                &flags,
                &IDS[row].to_be_bytes(),
                &(NAMES[row].len() as u32).to_be_bytes(),
                NAMES[row].as_bytes(),
                &[0; 4],
                &RA[row].to_be_bytes(),
                &[0; 4],
                &PARALLAX[row].to_be_bytes(),
                &visits.to_be_bytes(),
            ];
            cells.concat()
        };
        let letters = BASE64_STANDARD.encode([0, 1, 2].map(row).concat());
        whole(format!(
            "<{tag}><STREAM encoding='base64'>\n{}\n {}</STREAM></{tag}>",
            &letters[..21],
            &letters[21..]
        ))
    };
    [
        whole(format!("<TABLEDATA>{}</TABLEDATA>", [0, 1, 2].map(xml_row).concat())),
        binary("BINARY"),
        binary("BINARY2"),
    ]
}

pub(super) fn codecs() -> [Compression; 4] {
    let zstd =
        if cfg!(feature = "zstd") { Compression::ZSTD(Default::default()) } else { Compression::SNAPPY };
    [Compression::UNCOMPRESSED, Compression::SNAPPY, Compression::GZIP(Default::default()), zstd]
}

/// In two row groups.
pub(super) fn parquet(codec: Compression) -> Vec<u8> {
    let schema = "message stars { required int64 source_id; required binary name (UTF8); required double ra; \
                  required double dec; required float parallax; optional int64 visits; }";
    let schema = ::parquet::schema::parser::parse_message_type(schema).unwrap();
    let properties = ::parquet::file::properties::WriterProperties::builder().set_compression(codec).build();
    let mut file =
        ::parquet::file::writer::SerializedFileWriter::new(Vec::new(), schema.into(), properties.into())
            .unwrap();
    for rows in [0..1, 1..3] {
        let mut group = file.next_row_group().unwrap();
        macro_rules! column {
            ($kind:ty, $values:expr, $levels:expr) => {
                let mut column = group.next_column().unwrap().unwrap();
                column.typed::<$kind>().write_batch($values, $levels, None).unwrap();
                column.close().unwrap();
            };
        }
        column!(Int64Type, &IDS[rows.clone()], None);
        column!(ByteArrayType, &NAMES.map(Into::into)[rows.clone()], None);
        column!(DoubleType, &RA[rows.clone()], None);
        column!(DoubleType, &[0.0; 3][rows.clone()], None);
        column!(FloatType, &PARALLAX[rows.clone()], None);
        let levels = VISITS.map(|visits| i16::from(visits.is_some()));
        column!(
            Int64Type,
            &Vec::from_iter(VISITS[rows.clone()].iter().flatten().copied()),
            Some(&levels[rows.clone()])
        );
        group.close().unwrap();
    }
    file.into_inner().unwrap()
}

pub(super) fn zip(members: &[(&str, Vec<u8>)], is_packed: bool) -> Vec<u8> {
    let method = if is_packed { zip::CompressionMethod::Deflated } else { zip::CompressionMethod::Stored };
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default().compression_method(method))
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub(super) fn npz(is_packed: bool) -> Vec<u8> {
    let array = |kind: &str, shape: &str, bytes: &[u8]| fixtures::npy(kind, false, shape, bytes);
    let letters = NAMES.map(|name| format!("{name:\0<5}")).concat();
    let letters = Vec::from_iter(letters.chars().flat_map(|letter| u32::from(letter).to_le_bytes()));
    let positions =
        [2.0, 0.0, 0.0, 0.0, 4.0, 0.0, -8.0, 0.0, 0.0].map(|own| half::f16::from_f32(own).to_le_bytes());
    let visits = VISITS.map(|visits| visits.map_or(f64::NAN, |own| own as f64).to_le_bytes());
    let members = [
        ("ids.npy", array("'<i8'", "(3,)", IDS.map(i64::to_le_bytes).as_flattened())),
        ("names.npy", array("'<U5'", "(3,)", &letters)),
        ("positions.npy", array("'<f2'", "(3, 3)", positions.as_flattened())),
        ("visits.npy", array("'<f8'", "(3,)", visits.as_flattened())),
        ("G.npy", array("'<f8'", "()", &2f64.to_le_bytes())),
        ("grid.npy", array("'|u1'", "(7,)", &[0; 7])),
    ];
    zip(&members, is_packed)
}

#[test]
fn fits_and_votables_keep_ids_text_units_and_nulls_packed_or_not() {
    for file in votables().map(String::into_bytes).into_iter().chain([fits()]) {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packer.write_all(&file).unwrap();
        assert_are_the_stars(packer.finish().unwrap(), 1.0);
        assert_are_the_stars(&file, 1.0);
        assert!(refusal(&file[..file.len() - 70]).contains("cut off"));
    }
    assert_eq!(load(&votables()[0]).unwrap().about.unread, ["pair"]);
    assert!(refusal(&fits()[..2880]).contains("no table"));
}

#[test]
fn an_ascii_table_has_nulls_and_implied_decimals() {
    let bodies = load(ascii_fits()).unwrap().bodies;
    assert!(bodies.len() == 2 && is_near(bodies.get(0).position, [1.5, 12.345, 0.0], 0.0));
}

#[test]
fn a_votable_has_vectors_and_null_floats_and_says_if_it_was_cut_short() {
    for file in vector_votables() {
        let Loaded { bodies, about, .. } = load(file).unwrap();
        assert!(bodies.len() == 1 && is_near(bodies.get(0).position, [1.0, 2.0, 3.0], 0.0));
        assert!(about.warnings.iter().any(|warning| warning.contains("row limit")), "{:?}", about.warnings);
    }
}

#[test]
fn parquet_has_long_decimals_and_astropys_units() {
    let schema = "message stars { required double x; required fixed_len_byte_array(3) y (DECIMAL(6, 2)); }";
    let schema = ::parquet::schema::parser::parse_message_type(schema).unwrap();
    let mut file =
        ::parquet::file::writer::SerializedFileWriter::new(Vec::new(), schema.into(), Default::default())
            .unwrap();
    let listing = "datatype:\n- {name: x, unit: pc, datatype: float64}\n- {name: y, unit: pc, datatype: float64}\n\
                   meta:\n  __serialized_columns__:\n    x:\n      value: {name: x}\n    y:\n      unit: *id001\n";
    file.append_key_value_metadata(::parquet::file::metadata::KeyValue::new(
        "table_meta_yaml".to_owned(),
        listing.to_owned(),
    ));
    let mut group = file.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<DoubleType>().write_batch(&[1.0], None, None).and_then(|_| column.close()).unwrap();
    let (mut column, decimal) =
        (group.next_column().unwrap().unwrap(), (-1234i32).to_be_bytes()[1..].to_vec());
    column
        .typed::<FixedLenByteArrayType>()
        .write_batch(&[decimal.into()], None, None)
        .and_then(|_| column.close())
        .unwrap();
    group.close().unwrap();
    let Loaded { bodies, about, .. } = load(file.into_inner().unwrap()).unwrap();
    assert!(is_near(bodies.get(0).position, [1.0, -12.34, 0.0], 0.0) && about.warnings.is_empty());
    assert!(about.stated.scales.length.is_some());
}

#[test]
fn parquet_reads_with_every_codec_across_row_groups() {
    codecs().into_iter().for_each(|codec| assert_are_the_stars(parquet(codec), 1000.0));
}

#[test]
fn npz_reads_named_arrays_and_names_those_that_do_not_fit() {
    for is_packed in [false, true] {
        assert_are_the_stars(npz(is_packed), 1.0);
        let about = load(npz(is_packed)).unwrap().about;
        assert_eq!((about.stated.g, about.unread), (Some(2.0), vec!["grid".to_owned()]));
    }
}

#[test]
fn npz_takes_unnamed_arrays_in_order_and_one_mass_for_all() {
    let archive = |members: &[(&str, &str, Vec<f64>)]| {
        let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
        for (name, shape, numbers) in members {
            zip.start_file(
                format!("{name}.npy"),
                zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored),
            )
            .unwrap();
            zip.write_all(&fixtures::npy("'<f8'", false, shape, bytemuck::cast_slice(numbers))).unwrap();
        }
        load(zip.finish().unwrap().into_inner()).unwrap().bodies
    };
    let vectors = |first: i32| Vec::from_iter((first..first + 12).map(f64::from));
    let body = archive(&[
        ("arr_0", "(4, 3)", vectors(0)),
        ("arr_1", "(4, 3)", vectors(20)),
        ("arr_2", "(4,)", vec![5.0; 4]),
    ])
    .get(1);
    assert_eq!([body.position.x, body.velocity.x, body.mass], [3.0, 23.0, 5.0]);
    assert_eq!(
        archive(&[("pos", "(4, 3)", vectors(0)), ("mass", "()", vec![2.0])]).summary().total_mass,
        8.0
    );
}
