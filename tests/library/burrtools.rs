use std::io::{Read, repeat};

use flate2::Compression;
use flate2::read::GzEncoder;
use quadrille::puzzles::tiling::BurrTools;

#[test]
fn a_gzipped_file_is_read_unless_it_swells_past_the_limit() {
    let xml = r#"<puzzle><shapes><voxel x="2" y="2" z="2" type="0">########</voxel>
        <voxel x="2" y="1" z="1" type="0">##</voxel></shapes><problems><problem>
        <shapes><shape id="1" count="4"/></shapes><result id="0"/></problem></problems></puzzle>"#;
    let file = BurrTools::read(GzEncoder::new(xml.as_bytes(), Compression::fast())).unwrap();
    let tiling = file.problem(0).unwrap().build().unwrap();
    assert_eq!([tiling.count(), tiling.count_distinct()], [9u64, 2]);

    let mut member = Vec::new();
    let mut spaces = GzEncoder::new(repeat(b' ').take(1 << 20), Compression::fast());
    spaces.read_to_end(&mut member).unwrap();
    let error = BurrTools::read(&member.repeat(4000)[..]).unwrap_err();
    assert!(error.to_string().contains("limit of 32 MiB"), "{error}");
}
