mod real_model {
    use super::super::*;
    use crate::encode::Model;

    /// The CPU's provider stands in for CUDA's, which has therefore registered.
    fn load(device: Device, damage: fn(&mut ModelFolder)) -> Result<OnnxEncoder> {
        let mut folder = ModelFolder::open(
            Model::minilm().with_precision(Precision::Fp16).fetch()?.location().unwrap(),
        )?;
        damage(&mut folder);
        let encoder = OnnxEncoder::new(folder, device, None);
        let stand_in = || encoder.options(Device::Cpu);
        encoder.network.get_or_try_init(|| encoder.choose_network(stand_in))?;
        Ok(encoder)
    }

    fn spoil_cudas_graph(folder: &mut ModelFolder) {
        folder.manifest.graphs.insert(Precision::Fp16, "inventory.json".to_owned());
    }

    #[test]
    fn auto_takes_the_cpu_if_the_session_fails_and_says_so() {
        let working = load(Device::Auto, |_| {}).unwrap();
        assert_eq!(working.chosen_device().unwrap(), Device::Cuda);

        let fallen = load(Device::Auto, spoil_cudas_graph).unwrap();
        let plain = OnnxEncoder::new(fallen.folder.clone(), Device::Cpu, None);
        assert_eq!(fallen.chosen_device().unwrap(), Device::Cpu);
        assert_eq!(fallen.batch_size(), plain.batch_size());
        assert_eq!(fallen.vectors(&["hub"]).unwrap(), plain.vectors(&["hub"]).unwrap());
    }

    #[test]
    fn cuda_by_name_fails_if_its_session_or_its_first_run_does() {
        for damage in
            [spoil_cudas_graph, |folder: &mut ModelFolder| folder.manifest.dimensions += 1]
        {
            let error = load(Device::Cuda, damage).map(drop).unwrap_err();
            assert!(matches!(error.remedies(), [Remedy::Cpu]), "{error}");
        }
    }
}
