//! The bundled solvers, as they are linked into the host.

use boardbench_plugin_api::entry;
use boardbench_plugin_api::export::Entry;

pub const ALL: &[Entry] = &[
    entry!(boardbench_crystal_anneal::CrystalAnneal),
    entry!(boardbench_crystal_greedy::CrystalGreedy),
    entry!(boardbench_crystal_tabu::CrystalTabu),
    entry!(boardbench_protein_beam::ProteinBeam),
    entry!(boardbench_protein_greedy::ProteinGreedy),
    entry!(boardbench_protein_simple::ProteinSimple),
];
