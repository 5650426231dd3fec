//! The solver as a dynamic library.

boardbench_plugin_api::export_solver!(boardbench_crystal_tabu::CrystalTabu);
