mod real_model {
    use super::super::*;
    use crate::encode::onnx::run::runtime;
    use crate::encode::{Model, Preset};
    use crate::math::inner;

    fn encode(network: &Network, phrases: &[Vec<u32>]) -> Vec<Vec<f32>> {
        network.encode(phrases, Workers::CallingThread).unwrap().into_iter().flatten().collect()
    }

    /// Each kernel must agree with the runtime, and give a phrase the same numbers alone as in a batch.
    fn check_kernels(preset: Preset, depth: Depth<'_>) {
        let mut folder = ModelFolder::open(preset.fetch().unwrap().location().unwrap()).unwrap();
        let path = folder.path.join(&folder.manifest.graphs[&Precision::Int8]);
        let runtime = runtime::load(&folder.path, Device::Cpu).unwrap();
        let (graph, options) =
            (|| GraphFile::open(&path).unwrap(), || runtime.options(Device::Cpu).unwrap());
        let whole = match depth {
            Depth::All => options().load(&path),
            Depth::Early { layers, markers } => {
                folder.manifest.pooling = Pooling::Mean;
                options().load_bytes(&shorten(graph(), layers, markers).unwrap())
            }
        };
        // The longest phrase has several registers of asking tokens, and several blocks of keys.
        let phrases =
            [3, 7, 7, 41].map(|length| Vec::from_iter((0..length).map(|n| 37 * n * length)));

        let mut network =
            Network::load(&folder, options(), (Device::Cpu, Precision::Int8), depth).unwrap();
        let head = network.session.replace(whole.unwrap());
        network.layers = None;
        let expected = encode(&network, &phrases);
        network.session = head;
        for layers in layers::on_every_kernel(&graph(), depth) {
            network.layers = Some(layers);
            for ((found, expected), phrase) in
                encode(&network, &phrases).iter().zip(&expected).zip(&phrases)
            {
                let error = Vec::from_iter(found.iter().zip(expected).map(|(a, b)| a - b));
                let share = (inner(&error, &error) / inner(expected, expected).max(4.0)).sqrt();
                assert!(share < 0.1, "{share} at {} tokens", phrase.len());
                assert_eq!(encode(&network, std::slice::from_ref(phrase))[0], *found);
            }
        }
    }

    #[test]
    fn the_kernels_give_the_mean_of_all_tokens() {
        check_kernels(Model::minilm(), Depth::All);
    }

    #[test]
    fn the_kernels_give_the_first_token_alone() {
        check_kernels(Model::mmarco(), Depth::All);
    }

    #[test]
    fn the_kernels_run_the_first_layers_with_shared_markers() {
        let markers = &Vec::from_iter((0..768).map(|n| (n as f32).sin() / 10.0));
        check_kernels(Model::minilm(), Depth::Early { layers: 5, markers });
    }
}
