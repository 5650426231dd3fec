//! `protein-beam` as a library that the host can load.

boardbench_plugin_api::export_solver!(boardbench_protein_beam::ProteinBeam);
