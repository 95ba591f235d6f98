//! Every file that termbridge downloads, with its size and hash.

/// A file that is accepted from any server, but only with these contents.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pin {
    pub name: &'static str,
    pub size: u64,
    pub sha256: &'static str,
}

/// A preset's files, with the repository and the commit on Hugging Face that have them.
#[derive(Debug)]
pub(crate) struct PinnedModel {
    pub name: &'static str,
    pub repository: &'static str,
    pub commit: &'static str,
    pub files: &'static [Pin],
}

const fn pin(name: &'static str, size: u64, sha256: &'static str) -> Pin {
    Pin { name, size, sha256 }
}

#[rustfmt::skip]
pub(crate) const LABSE: PinnedModel = PinnedModel {
    name: "labse", repository: "sentence-transformers/LaBSE",
    commit: "836121a0533e5664b21c7aacc5d22951f2b8b25b", files: &[
    pin("modules.json", 461, "41251094dfd3e7ff81a85ba97b3f4788df47e4039f1bc5037575b43c028beb40"),
    pin("config.json", 804, "b6bd83d561db8d2ccb7f44dafcd945e39bea16dc2819072ffb10adb45608b029"),
    pin("sentence_bert_config.json", 53, "fc1993fde0a95c24ec6c022539d41cf6e2f7c9721e5415d6fb6897472a9cd4b7"),
    pin("1_Pooling/config.json", 190, "c9bef85e8bbf4b2eab4941b3fb62bd33f88686748b478f2e264d256472d9643b"),
    pin("2_Dense/config.json", 114, "02a7646de76be592655235523e09b5315c115bb770d91de87f21a9b0746723b5"),
    pin("2_Dense/model.safetensors", 2_362_528, "f866c945fa2147ce4940c8ead0b4b20af4217e0f4664bd35f41c2a0967c4fe77"),
    pin("tokenizer.json", 9_621_556, "d09046654dc5151fc313613f16768b6ecc1e5e3bddbc9c8aca209a5f23fe3cd3"),
    pin("model.safetensors", 1_883_734_344, "77d8e1f2dbab6eb5d3c261ce9d3dbf1e3c69e02938c95f934f94f42c22dfa31f"),
] };

#[rustfmt::skip]
pub(crate) const MINILM: PinnedModel = PinnedModel {
    name: "minilm", repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42", files: &[
    pin("modules.json", 229, "8f4b264b80206c830bebbdcae377e137925650a433b689343a63bdc9b3145460"),
    pin("config.json", 645, "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e"),
    pin("sentence_bert_config.json", 53, "70f4448f31320443fe3557cacea5abf2dcc4915dda8c80646bec9f3bb0aa5a1f"),
    pin("1_Pooling/config.json", 190, "4be450dde3b0273bb9787637cfbd28fe04a7ba6ab9d36ac48e92b11e350ffc23"),
    pin("tokenizer.json", 9_081_518, "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8"),
    pin("model.safetensors", 470_641_600, "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b"),
] };

#[rustfmt::skip]
pub(crate) const MMARCO: PinnedModel = PinnedModel {
    name: "mmarco", repository: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    commit: "1427fd652930e4ba29e8149678df786c240d8825", files: &[
    pin("config.json", 891, "cc2cfe51aa3fd759d21d21acf5dfd6994aa67a3c9210636d22e143699d336c77"),
    pin("tokenizer.json", 17_082_660, "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626"),
    pin("model.safetensors", 470_592_698, "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4"),
] };

/// Microsoft's Python wheels, each with its system and architecture as in [`std::env::consts`].
/// The runtime's library does not depend on the Python release that a wheel is tagged with.
#[rustfmt::skip]
pub(super) const WHEELS: &[(&str, &str, Pin)] = &[
    ("linux", "x86_64", pin("onnxruntime-1.32.0-cp312-cp312-manylinux_2_28_x86_64.whl",
        27_780_211, "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8")),
    ("linux", "aarch64", pin("onnxruntime-1.32.0-cp312-cp312-manylinux_2_28_aarch64.whl",
        23_196_724, "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054")),
    ("macos", "aarch64", pin("onnxruntime-1.32.0-cp312-cp312-macosx_14_0_arm64.whl",
        22_519_308, "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e")),
    ("windows", "x86_64", pin("onnxruntime-1.32.0-cp312-cp312-win_amd64.whl",
        16_698_767, "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40")),
    ("windows", "aarch64", pin("onnxruntime-1.32.0-cp312-cp312-win_arm64.whl",
        16_030_610, "64d394c69d561af3efd4d4f49dcac8f11d0ce135a20701c16d53b74056cd4cf8")),
    ("linux", "x86_64", pin("onnxruntime_gpu-1.32.0-cp312-cp312-manylinux_2_28_x86_64.whl",
        251_396_935, "09637f3e38a1addc308dec5ef825a36eeb786e9615f45ec76aa29909df5cdd36")),
    ("linux", "aarch64", pin("onnxruntime_gpu-1.32.0-cp312-cp312-manylinux_2_34_aarch64.whl",
        311_905_052, "44c135429a1a24a5b7fa417dc0164164c34aadc1c6c03273a5b918a1339530f2")),
    ("windows", "x86_64", pin("onnxruntime_gpu-1.32.0-cp312-cp312-win_amd64.whl",
        157_765_830, "d8bc5d7668872889d605c1e7253581e021db7dea41a142ad2ab78d6d96f3f289")),
];
