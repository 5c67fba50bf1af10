<?xml version="1.0"?>
<net name="Model79" version="11">
	<layers>
		<layer id="0" name="pixels" type="Parameter" version="opset1">
			<data shape="?,16,16,3" element_type="u8" />
			<output>
				<port id="0" precision="U8" names="images">
					<dim>-1</dim>
					<dim>16</dim>
					<dim>16</dim>
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="1" name="self.module.quick.backbone.stem.prefix" type="Const" version="opset1">
			<data element_type="f32" shape="1, 8" offset="0" size="32" />
			<output>
				<port id="0" precision="FP32" names="self.module.quick.backbone.stem.prefix">
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="2" name="Convert_105550" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="U8">
					<dim>-1</dim>
					<dim>16</dim>
					<dim>16</dim>
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>16</dim>
					<dim>16</dim>
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="3" name="Constant_86135" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="32" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="4" name="__module.normalise/aten::to/Convert" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>16</dim>
					<dim>16</dim>
					<dim>3</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="18">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>16</dim>
					<dim>16</dim>
				</port>
			</output>
		</layer>
		<layer id="5" name="Constant_120944" type="Const" version="opset1">
			<data element_type="f32" shape="1, 3, 1, 1" offset="64" size="12" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>3</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="6" name="Multiply_119313" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>16</dim>
					<dim>16</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>3</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>16</dim>
					<dim>16</dim>
				</port>
			</output>
		</layer>
		<layer id="7" name="Constant_120945" type="Const" version="opset1">
			<data element_type="f32" shape="1, 3, 1, 1" offset="76" size="12" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>3</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="8" name="__module.normalise/aten::mul/Multiply" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>16</dim>
					<dim>16</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>3</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="20_1,52,53">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>16</dim>
					<dim>16</dim>
				</port>
			</output>
		</layer>
		<layer id="9" name="Constant_117460" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="88" size="16" />
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="10" name="Constant_117459" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="104" size="16" />
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="11" name="Constant_117458" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="88" size="16" />
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="12" name="Constant_117457" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="120" size="16" />
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="13" name="aten::slice/Slice_3" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>16</dim>
					<dim>16</dim>
				</port>
				<port id="1" precision="I64">
					<dim>2</dim>
				</port>
				<port id="2" precision="I64">
					<dim>2</dim>
				</port>
				<port id="3" precision="I64">
					<dim>2</dim>
				</port>
				<port id="4" precision="I64">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="55,input.2">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>14</dim>
					<dim>14</dim>
				</port>
			</output>
		</layer>
		<layer id="14" name="aten::upsample_bicubic2d/Multiply" type="Const" version="opset1">
			<data element_type="i32" shape="2" offset="136" size="8" />
			<output>
				<port id="0" precision="I32">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="15" name="Constant_86223" type="Const" version="opset1">
			<data element_type="i32" shape="2" offset="144" size="8" />
			<output>
				<port id="0" precision="I32">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="16" name="aten::upsample_bicubic2d/Interpolate" type="Interpolate" version="opset11">
			<data mode="cubic" shape_calculation_mode="sizes" coordinate_transformation_mode="pytorch_half_pixel" nearest_mode="floor" antialias="false" pads_begin="0, 0, 0, 0" pads_end="0, 0, 0, 0" cube_coeff="-0.75" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>14</dim>
					<dim>14</dim>
				</port>
				<port id="1" precision="I32">
					<dim>2</dim>
				</port>
				<port id="2" precision="I32">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="3" precision="FP32" names="57,images">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>12</dim>
					<dim>12</dim>
				</port>
			</output>
		</layer>
		<layer id="17" name="self.module.quick.backbone.stem.patches.projection.weight" type="Const" version="opset1">
			<data element_type="f32" shape="8, 3, 4, 4" offset="152" size="1536" />
			<output>
				<port id="0" precision="FP32" names="self.module.quick.backbone.stem.patches.projection.weight">
					<dim>8</dim>
					<dim>3</dim>
					<dim>4</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="18" name="__module.backbone.stem.patches.projection/aten::_convolution/Convolution" type="Convolution" version="opset1">
			<data strides="4, 4" dilations="1, 1" pads_begin="0, 0" pads_end="0, 0" auto_pad="explicit" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>12</dim>
					<dim>12</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>3</dim>
					<dim>4</dim>
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>8</dim>
					<dim>3</dim>
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="19" name="__module.backbone.stem.patches.projection/aten::_convolution/Reshape" type="Const" version="opset1">
			<data element_type="f32" shape="1, 8, 1, 1" offset="1688" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>8</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="20" name="__module.backbone.stem.patches.projection/aten::_convolution/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>8</dim>
					<dim>3</dim>
					<dim>3</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>8</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="105">
					<dim>-1</dim>
					<dim>8</dim>
					<dim>3</dim>
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="21" name="Constant_86343" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="1720" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="22" name="__module.backbone.stem.patches/aten::permute/Transpose" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>8</dim>
					<dim>3</dim>
					<dim>3</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="107,x.2">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>3</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="23" name="Constant_120946" type="Const" version="opset1">
			<data element_type="f32" shape="1, 3, 3, 8" offset="1752" size="288" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>3</dim>
					<dim>3</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="24" name="__module.backbone.stem.positions/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>3</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>3</dim>
					<dim>3</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="109">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>3</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="25" name="ShapeOf_121708" type="ShapeOf" version="opset3">
			<data output_type="i32" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>3</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="26" name="Constant_121709" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="27" name="Constant_121710" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="28" name="Gather_121711" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="29" name="Convert_121718" type="Convert" version="opset1">
			<data destination_type="i64" />
			<input>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64" names="111">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="30" name="Constant_116861" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="31" name="Constant_116863" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="32" name="__module.backbone.stem/prim::ListConstruct/SequenceMark" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="3" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="33" name="__module.backbone.stem/aten::expand/Broadcast" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="113">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="34" name="Constant_121854" type="Const" version="opset1">
			<data element_type="i64" shape="3" offset="2056" size="24" />
			<output>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="35" name="__module.backbone.stem/aten::flatten/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>3</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="110,patches.4">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="36" name="__module.backbone.stem/aten::cat/Concat" type="Concat" version="opset1">
			<data axis="1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="115,x.4">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="37" name="__module.backbone.blocks.0.norm1/aten::layer_norm/Multiply" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2080" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="38" name="__module.backbone.blocks.0.norm1/aten::layer_norm/MVN" type="MVN" version="opset6">
			<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="39" name="Constant_120947" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="2084" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="40" name="Multiply_119317" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="41" name="Constant_120948" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="2116" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="42" name="__module.backbone.blocks.0.attention.qkv/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="130,levels.2">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="43" name="Constant_120949" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="44" name="Constant_120950" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="45" name="Constant_120951" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="46" name="Constant_120952" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="47" name="__module.backbone.blocks.0.attention.qkv/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="131,levels.4">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="48" name="self.module.quick.backbone.blocks.0.attention.qkv.weight" type="Const" version="opset1">
			<data element_type="i8" shape="24, 8" offset="2156" size="192" />
			<output>
				<port id="0" precision="I8" names="self.module.quick.backbone.blocks.0.attention.qkv.weight">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="49" name="__module.backbone.blocks.0.attention.qkv/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I8">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="50" name="Constant_119634" type="Const" version="opset1">
			<data element_type="f32" shape="24, 1" offset="2348" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="51" name="Constant_119674" type="Const" version="opset1">
			<data element_type="f32" shape="24, 1" offset="2444" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="52" name="Minimum_86515" type="Const" version="opset1">
			<data element_type="f32" shape="24, 1" offset="2540" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="53" name="Maximum_86514" type="Const" version="opset1">
			<data element_type="f32" shape="24, 1" offset="2636" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="54" name="__module.backbone.blocks.0.attention.qkv/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="137">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="55" name="__module.backbone.blocks.0.attention.qkv/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="56" name="Constant_120953" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 24" offset="2732" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="57" name="__module.backbone.blocks.0.attention.qkv/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="138">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="58" name="46_1_1" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2832" size="8" />
			<output>
				<port id="0" precision="I64" names="46,46_1" />
			</output>
		</layer>
		<layer id="59" name="__module.backbone/prim::ListUnpack/ShapeOf" type="ShapeOf" version="opset3">
			<data output_type="i32" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="60" name="Constant_86524" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2148" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="61" name="__module.backbone/prim::ListUnpack/Gather" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I32">
					<dim>3</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="3" precision="I32" />
			</output>
		</layer>
		<layer id="62" name="__module.backbone/prim::ListUnpack/Convert_1" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="2840" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="63" name="__module.backbone/prim::ListUnpack/Divide" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I32" />
			</output>
		</layer>
		<layer id="64" name="__module.backbone/prim::ListUnpack/Mod" type="Mod" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I32" />
			</output>
		</layer>
		<layer id="65" name="__module.backbone/prim::ListUnpack/Greater" type="Greater" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="66" name="__module.backbone/prim::ListUnpack/Convert_0" type="Convert" version="opset1">
			<data destination_type="i32" />
			<input>
				<port id="0" precision="BOOL">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="67" name="__module.backbone/prim::ListUnpack/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="68" name="Constant_86533" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2844" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="69" name="__module.backbone/prim::ListUnpack/Broadcast" type="Broadcast" version="opset3">
			<data mode="numpy" />
			<input>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="70" name="Constant_86525" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2080" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="71" name="__module.backbone/prim::ListUnpack/Concat" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I32">
					<dim>2</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="72" name="__module.backbone/prim::ListUnpack/VariadicSplit" type="VariadicSplit" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I32">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="3" precision="FP32" names="140,180,q.4">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="4" precision="FP32" names="141">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="5" precision="FP32" names="142">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="73" name="Constant_121855" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="2848" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="74" name="__module.backbone/aten::unflatten/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="144">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="75" name="__module.backbone/aten::transpose/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="2880" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="76" name="__module.backbone/aten::transpose/Transpose" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="145,q.2">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="77" name="Constant_121856" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="2848" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="78" name="__module.backbone/aten::unflatten/Reshape_1" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="147,178">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="79" name="__module.backbone/aten::transpose/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="2880" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="80" name="__module.backbone/aten::transpose/Transpose_1" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="148,179,k.2,keys">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="81" name="Constant_121857" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="2848" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="82" name="__module.backbone/aten::unflatten/Reshape_2" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="150">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="83" name="__module.backbone/aten::transpose/Constant_2" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="2880" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="84" name="__module.backbone/aten::transpose/Transpose_2" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="151,v.2">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="85" name="__module.backbone.blocks.0.attention.attend/aten::scaled_dot_product_attention/ScaledDotProductAttention" type="ScaledDotProductAttention" version="opset13">
			<data causal="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="3" precision="FP32" names="152,mixed.2">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="86" name="__module.backbone/aten::transpose/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="2880" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="87" name="__module.backbone/aten::transpose/Transpose_3" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="153">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="88" name="Constant_121858" type="Const" version="opset1">
			<data element_type="i64" shape="3" offset="2896" size="24" />
			<output>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="89" name="__module.backbone/aten::flatten/Reshape" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="154,x.8">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="90" name="Constant_120954" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="2920" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="91" name="__module.backbone.blocks.0.attention.out/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="162">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="92" name="Constant_120955" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="2952" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="93" name="__module.backbone.blocks.0.attention.out/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="165,levels.6">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="94" name="Constant_120956" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="95" name="Constant_120957" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="96" name="Constant_120958" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="97" name="Constant_120959" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="98" name="__module.backbone.blocks.0.attention.out/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="166,levels.8">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="99" name="self.module.quick.backbone.blocks.0.attention.out.weight" type="Const" version="opset1">
			<data element_type="i8" shape="8, 8" offset="2984" size="64" />
			<output>
				<port id="0" precision="I8" names="self.module.quick.backbone.blocks.0.attention.out.weight">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="100" name="__module.backbone.blocks.0.attention.out/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I8">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="101" name="Constant_119718" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3048" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="102" name="Constant_119758" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3080" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="103" name="Minimum_86932" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3112" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="104" name="Maximum_86931" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3144" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="105" name="__module.backbone.blocks.0.attention.out/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="172">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="106" name="__module.backbone.blocks.0.attention.out/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="107" name="Constant_120960" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3176" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="108" name="__module.backbone.blocks.0.attention.out/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="173,update.2">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="109" name="__module.backbone.blocks.0.add1/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="174,245,248,x.10">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="110" name="Constant_87503" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="111" name="Constant_87505" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="112" name="Constant_87507" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="113" name="Constant_87501" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="114" name="__module.backbone/aten::slice/Slice_1" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="249">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="115" name="Constant_87201" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="116" name="__module.backbone/aten::mean/ReduceMean" type="ReduceMean" version="opset1">
			<data keep_dims="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="197,198">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="117" name="Constant_87217" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="118" name="Constant_87219" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="3208" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="119" name="Constant_87221" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="120" name="Constant_87215" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="121" name="__module.backbone/aten::slice/Slice_3" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="199,input.4">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="122" name="Concat_87226" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2832" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="123" name="__module.backbone/aten::linalg_vector_norm/ReduceL2" type="ReduceL2" version="opset4">
			<data keep_dims="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="201">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="124" name="Constant_120961" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="3216" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="125" name="__module.backbone/aten::clamp_min/Maximum" type="Maximum" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="202,203,denom">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="126" name="__module.backbone/aten::div/Divide" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="204,directions">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="127" name="Constant_87029" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="128" name="Constant_87031" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="129" name="Constant_87033" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="130" name="Constant_87027" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="131" name="__module.backbone/aten::slice/Slice_5" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="181">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="132" name="Constant_121700" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="3224" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="133" name="__module.backbone/aten::transpose/Transpose_5" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="184">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="134" name="__module.backbone/aten::matmul/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="186">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>10</dim>
				</port>
			</output>
		</layer>
		<layer id="135" name="__module.backbone/aten::size/ShapeOf" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>10</dim>
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="136" name="24_1" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="3256" size="8" />
			<output>
				<port id="0" precision="I64" names="24,24_1" />
			</output>
		</layer>
		<layer id="137" name="__module.backbone/aten::size/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="2148" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="138" name="__module.backbone/aten::size/Gather" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I32" />
			</input>
			<output>
				<port id="3" precision="I64" names="187" />
			</output>
		</layer>
		<layer id="139" name="__module.backbone/aten::pow/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I64" />
			</input>
			<output>
				<port id="1" precision="FP32" />
			</output>
		</layer>
		<layer id="140" name="34" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="3264" size="4" />
			<output>
				<port id="0" precision="FP32" names="34" />
			</output>
		</layer>
		<layer id="141" name="__module.backbone/aten::pow/Power" type="Power" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="189" />
			</output>
		</layer>
		<layer id="142" name="__module.backbone/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>10</dim>
				</port>
				<port id="1" precision="FP32" />
			</input>
			<output>
				<port id="2" precision="FP32" names="190,logits.1">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>10</dim>
				</port>
			</output>
		</layer>
		<layer id="143" name="__module.backbone/aten::softmax/Softmax" type="SoftMax" version="opset8">
			<data axis="-1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>10</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="191">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>10</dim>
				</port>
			</output>
		</layer>
		<layer id="144" name="Constant_87164" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="3272" size="16" />
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="145" name="__module.backbone/aten::mean/ReduceMean_1" type="ReduceMean" version="opset1">
			<data keep_dims="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>10</dim>
				</port>
				<port id="1" precision="I64">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="193,194">
					<dim>-1</dim>
					<dim>10</dim>
				</port>
			</output>
		</layer>
		<layer id="146" name="Constant_87180" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="147" name="Constant_87182" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="3208" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="148" name="Constant_87184" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="149" name="Constant_87178" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="150" name="__module.backbone/aten::slice/Slice_7" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="195,207,209,210,importance">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="151" name="Constant_120962" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1" offset="3288" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="152" name="48_1_1" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64" names="48,48_1" />
			</output>
		</layer>
		<layer id="153" name="__module.backbone/aten::unsqueeze/Unsqueeze" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="208">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="154" name="22_1" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="3296" size="8" />
			<output>
				<port id="0" precision="I64" names="22,22_1" />
			</output>
		</layer>
		<layer id="155" name="__module.backbone/aten::unsqueeze/Unsqueeze_1" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="211">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="156" name="__module.backbone/aten::gt/Greater" type="Greater" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL" names="212,outranked">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="157" name="__module.backbone/aten::matmul/MatMul_1" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="206,likeness">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="158" name="31" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="3304" size="4" />
			<output>
				<port id="0" precision="FP32" names="31" />
			</output>
		</layer>
		<layer id="159" name="__module.backbone/aten::where/Select" type="Select" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>9</dim>
				</port>
				<port id="2" precision="FP32" />
			</input>
			<output>
				<port id="3" precision="FP32" names="213">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="160" name="__module.backbone/prim::ListConstruct/SequenceMark/Concat" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2832" size="8" />
			<output>
				<port id="0" precision="I64" names="214">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="161" name="__module.backbone/aten::amax/ReduceMax" type="ReduceMax" version="opset1">
			<data keep_dims="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="215,216">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="162" name="__module.backbone/aten::rsub/Subtract" type="Subtract" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="217,distinctness">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="163" name="__module.backbone/aten::mul/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="218">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="164" name="28" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="3312" size="8" />
			<output>
				<port id="0" precision="I64" names="28" />
			</output>
		</layer>
		<layer id="165" name="__module.backbone/aten::topk/TopK" type="TopK" version="opset11">
			<data axis="1" mode="max" sort="value" index_element_type="i64" stable="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="219">
					<dim>-1</dim>
					<dim>5</dim>
				</port>
				<port id="3" precision="I64" names="220,leaders">
					<dim>-1</dim>
					<dim>5</dim>
				</port>
			</output>
		</layer>
		<layer id="166" name="__module.backbone/aten::unsqueeze/Unsqueeze_2" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>5</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="221">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="167" name="__module.backbone/aten::expand/Abs" type="Const" version="opset1">
			<data element_type="i64" shape="3" offset="3320" size="24" />
			<output>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="168" name="__module.backbone/aten::expand/Broadcast" type="Broadcast" version="opset3">
			<data mode="bidirectional" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I64" names="224">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="169" name="__module.backbone/aten::gather/Convert" type="Convert" version="opset1">
			<data destination_type="i32" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="170" name="__module.backbone/aten::gather/GatherElements" type="GatherElements" version="opset6">
			<data axis="1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="225,anchors">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="171" name="__module.backbone/aten::matmul/MatMul_2" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="227">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>5</dim>
				</port>
			</output>
		</layer>
		<layer id="172" name="__module.backbone/aten::argmax/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="3344" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="173" name="__module.backbone/aten::argmax/TopK" type="TopK" version="opset11">
			<data axis="-1" mode="max" sort="value" index_element_type="i64" stable="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>5</dim>
				</port>
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="174" name="__module.backbone/aten::argmax/Constant_1" type="Const" version="opset1">
			<data element_type="i32" shape="" offset="2080" size="4" />
			<output>
				<port id="0" precision="I32" />
			</output>
		</layer>
		<layer id="175" name="__module.backbone/aten::argmax/Squeeze" type="Squeeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I64" names="228,229,nearest">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="176" name="__module.backbone/aten::unsqueeze/Unsqueeze_3" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="I64" names="230">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="177" name="Constant_120963" type="Const" version="opset1">
			<data element_type="i64" shape="1, 5, 1" offset="3352" size="40" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>5</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="178" name="__module.backbone/aten::eq/Equal" type="Equal" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
					<dim>5</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL" names="234">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="179" name="__module.backbone/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="180" name="__module.backbone/aten::ones_like/Constant" type="Const" version="opset1">
			<data element_type="f32" shape="" offset="3392" size="4" />
			<output>
				<port id="0" precision="FP32" />
			</output>
		</layer>
		<layer id="181" name="__module.backbone/aten::unflatten/ShapeOf_1" type="ShapeOf" version="opset3">
			<data output_type="i32" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="182" name="__module.backbone/aten::unflatten/Constant_3" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2148" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="183" name="Unsqueeze_86676" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2844" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="184" name="__module.backbone/aten::unflatten/Constant_4" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="3344" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="185" name="Constant_86681" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="186" name="__module.backbone/aten::unflatten/Slice_2" type="Slice" version="opset8">
			<input>
				<port id="0" precision="I32">
					<dim>3</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
				<port id="2" precision="I32">
					<dim>1</dim>
				</port>
				<port id="3" precision="I32">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="I32">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="187" name="__module.backbone/aten::ones_like/Broadcast" type="Broadcast" version="opset3">
			<data mode="numpy" />
			<input>
				<port id="0" precision="FP32" />
				<port id="1" precision="I32">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="176,235,298,sizes.1">
					<dim>-1</dim>
					<dim>10</dim>
				</port>
			</output>
		</layer>
		<layer id="188" name="__module.backbone/aten::unsqueeze/Unsqueeze_5" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="236">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>10</dim>
				</port>
			</output>
		</layer>
		<layer id="189" name="Constant_87442" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="190" name="Constant_87444" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="3208" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="191" name="Constant_87446" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="192" name="Constant_87440" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="3296" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="193" name="__module.backbone/aten::slice/Slice_14" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>10</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="237">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="194" name="__module.backbone/aten::mul/Multiply_2" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>9</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="238,members">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="195" name="Constant_87458" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2832" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="196" name="__module.backbone/aten::sum/ReduceSum" type="ReduceSum" version="opset1">
			<data keep_dims="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="240">
					<dim>-1</dim>
					<dim>5</dim>
				</port>
			</output>
		</layer>
		<layer id="197" name="Constant_120964" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1" offset="3396" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="198" name="__module.backbone/aten::clamp/Maximum" type="Maximum" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="241,totals">
					<dim>-1</dim>
					<dim>5</dim>
				</port>
			</output>
		</layer>
		<layer id="199" name="__module.backbone/aten::unsqueeze/Unsqueeze_6" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="242">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="200" name="__module.backbone/aten::div/Divide_1" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="243,244">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
			</output>
		</layer>
		<layer id="201" name="Constant_87482" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="202" name="Constant_87484" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="3208" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="203" name="Constant_87486" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="204" name="Constant_87480" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="205" name="__module.backbone/aten::slice/Slice_16" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="246">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="206" name="__module.backbone/aten::matmul/MatMul_3" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>9</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>9</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="247,patches.3">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="207" name="__module.backbone/aten::cat/Concat" type="Concat" version="opset1">
			<data axis="1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="251,input.6">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="208" name="__module.backbone.blocks.0.norm2/aten::layer_norm/Multiply" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2080" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="209" name="__module.backbone.blocks.0.norm2/aten::layer_norm/MVN" type="MVN" version="opset6">
			<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="210" name="Constant_120965" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3400" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="211" name="Multiply_119327" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="212" name="Constant_120966" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3432" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="213" name="__module.backbone.blocks.0.mlp.up/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="268,levels.10">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="214" name="Constant_120967" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="215" name="Constant_120968" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="216" name="Constant_120969" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="217" name="Constant_120970" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="218" name="__module.backbone.blocks.0.mlp.up/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="269,levels.12">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="219" name="self.module.quick.backbone.blocks.0.mlp.up.weight" type="Const" version="opset1">
			<data element_type="i8" shape="8, 8" offset="3464" size="64" />
			<output>
				<port id="0" precision="I8" names="self.module.quick.backbone.blocks.0.mlp.up.weight">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="220" name="__module.backbone.blocks.0.mlp.up/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I8">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="221" name="Constant_119802" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3048" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="222" name="Constant_119842" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3528" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="223" name="Minimum_87636" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3560" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="224" name="Maximum_87635" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3592" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="225" name="__module.backbone.blocks.0.mlp.up/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="275">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="226" name="__module.backbone.blocks.0.mlp.up/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="227" name="Constant_120971" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3624" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="228" name="__module.backbone.blocks.0.mlp.up/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="276,input.8">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="229" name="__module.backbone.blocks.0.mlp.activation/aten::gelu/Gelu" type="Gelu" version="opset7">
			<data approximation_mode="ERF" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="277,x.14">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="230" name="Constant_120972" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3656" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="231" name="__module.backbone.blocks.0.mlp.down/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="285">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="232" name="Constant_120973" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3688" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="233" name="__module.backbone.blocks.0.mlp.down/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="288,levels.14">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="234" name="Constant_120974" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="235" name="Constant_120975" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="236" name="Constant_120976" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="237" name="Constant_120977" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="238" name="__module.backbone.blocks.0.mlp.down/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="289,levels.16">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="239" name="self.module.quick.backbone.blocks.0.mlp.down.weight" type="Const" version="opset1">
			<data element_type="i8" shape="8, 8" offset="3720" size="64" />
			<output>
				<port id="0" precision="I8" names="self.module.quick.backbone.blocks.0.mlp.down.weight">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="240" name="__module.backbone.blocks.0.mlp.down/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I8">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="241" name="Constant_119886" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3048" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="242" name="Constant_119926" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3784" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="243" name="Minimum_87741" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3816" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="244" name="Maximum_87740" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3848" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="245" name="__module.backbone.blocks.0.mlp.down/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="295">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="246" name="__module.backbone.blocks.0.mlp.down/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="247" name="Constant_120978" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3880" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="248" name="__module.backbone.blocks.0.mlp.down/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="296,update.4">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="249" name="__module.backbone.blocks.0.add2/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="297,367,input.10">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="250" name="Constant_88371" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="251" name="Constant_88373" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="252" name="Constant_88375" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="253" name="Constant_88369" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="254" name="__module.backbone/aten::slice/Slice_18" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="368,x.20">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="255" name="__module.backbone.blocks.1.norm1/aten::layer_norm/Multiply" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2080" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="256" name="__module.backbone.blocks.1.norm1/aten::layer_norm/MVN" type="MVN" version="opset6">
			<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="257" name="Constant_120979" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3912" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="258" name="Multiply_119337" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="259" name="Constant_120980" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="3944" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="260" name="__module.backbone.blocks.1.attention.qkv/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="316,levels.18">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="261" name="Constant_120981" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="262" name="Constant_120982" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="263" name="Constant_120983" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="264" name="Constant_120984" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="265" name="__module.backbone.blocks.1.attention.qkv/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="317,levels.20">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="266" name="self.module.quick.backbone.blocks.1.attention.qkv.weight" type="Const" version="opset1">
			<data element_type="i8" shape="24, 8" offset="3976" size="192" />
			<output>
				<port id="0" precision="I8" names="self.module.quick.backbone.blocks.1.attention.qkv.weight">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="267" name="__module.backbone.blocks.1.attention.qkv/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I8">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="268" name="Constant_119970" type="Const" version="opset1">
			<data element_type="f32" shape="24, 1" offset="2348" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="269" name="Constant_120010" type="Const" version="opset1">
			<data element_type="f32" shape="24, 1" offset="4168" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="270" name="Minimum_87896" type="Const" version="opset1">
			<data element_type="f32" shape="24, 1" offset="4264" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="271" name="Maximum_87895" type="Const" version="opset1">
			<data element_type="f32" shape="24, 1" offset="4360" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="272" name="__module.backbone.blocks.1.attention.qkv/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>24</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>24</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="323">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="273" name="__module.backbone.blocks.1.attention.qkv/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>24</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="274" name="Constant_120985" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 24" offset="4456" size="96" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="275" name="__module.backbone.blocks.1.attention.qkv/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="324">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>24</dim>
				</port>
			</output>
		</layer>
		<layer id="276" name="__module.backbone/prim::ListUnpack/ShapeOf_1" type="ShapeOf" version="opset3">
			<data output_type="i32" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>24</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="277" name="Constant_87905" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2148" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="278" name="__module.backbone/prim::ListUnpack/Gather_1" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I32">
					<dim>3</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="3" precision="I32" />
			</output>
		</layer>
		<layer id="279" name="__module.backbone/prim::ListUnpack/Divide_1" type="Divide" version="opset1">
			<data auto_broadcast="numpy" m_pythondiv="true" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I32" />
			</output>
		</layer>
		<layer id="280" name="__module.backbone/prim::ListUnpack/Mod_1" type="Mod" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I32" />
			</input>
			<output>
				<port id="2" precision="I32" />
			</output>
		</layer>
		<layer id="281" name="__module.backbone/prim::ListUnpack/Greater_1" type="Greater" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="282" name="__module.backbone/prim::ListUnpack/Convert_0_1" type="Convert" version="opset1">
			<data destination_type="i32" />
			<input>
				<port id="0" precision="BOOL">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="283" name="__module.backbone/prim::ListUnpack/Add_1" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I32" />
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="284" name="Constant_87914" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2844" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="285" name="__module.backbone/prim::ListUnpack/Broadcast_1" type="Broadcast" version="opset3">
			<data mode="numpy" />
			<input>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="286" name="Constant_87906" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2080" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="287" name="__module.backbone/prim::ListUnpack/Concat_1" type="Concat" version="opset1">
			<data axis="0" />
			<input>
				<port id="0" precision="I32">
					<dim>2</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I32">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="288" name="__module.backbone/prim::ListUnpack/VariadicSplit_1" type="VariadicSplit" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>24</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I32">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="3" precision="FP32" names="326,329,q.5">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="4" precision="FP32" names="327">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="5" precision="FP32" names="328">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="289" name="Constant_87991" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="290" name="Constant_87993" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="291" name="Constant_87995" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="292" name="Constant_87989" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="293" name="__module.backbone/aten::slice/Slice_20" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="330">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="294" name="Constant_121702" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="3224" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="295" name="__module.backbone/aten::transpose/Transpose_9" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="337,q.6">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="296" name="Constant_121859" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="4552" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="297" name="__module.backbone/aten::unflatten/Reshape_6" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="339">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="298" name="__module.backbone/aten::transpose/Constant_10" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="2880" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="299" name="__module.backbone/aten::transpose/Transpose_10" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="340,k.4">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>6</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="300" name="Constant_121860" type="Const" version="opset1">
			<data element_type="i64" shape="4" offset="4552" size="32" />
			<output>
				<port id="0" precision="I64">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="301" name="__module.backbone/aten::unflatten/Reshape_7" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="342">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="302" name="__module.backbone/aten::transpose/Constant_11" type="Const" version="opset1">
			<data element_type="i32" shape="4" offset="2880" size="16" />
			<output>
				<port id="0" precision="I32">
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="303" name="__module.backbone/aten::transpose/Transpose_11" type="Transpose" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
					<dim>2</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I32">
					<dim>4</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="343,v.4">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>6</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="304" name="Constant_87765" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="305" name="Constant_87767" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="306" name="Constant_87769" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="307" name="Constant_87763" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="308" name="__module.backbone/aten::slice/Slice_22" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>10</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="299">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="309" name="__module.backbone/aten::cat/Concat_1" type="Concat" version="opset1">
			<data axis="1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>5</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="301,sizes">
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="310" name="__module.backbone/aten::log/Log" type="Log" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="331,332">
					<dim>-1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="311" name="__module.backbone/aten::unsqueeze/Unsqueeze_7" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="333">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="312" name="__module.backbone/aten::unsqueeze/Unsqueeze_8" type="Unsqueeze" version="opset1">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>6</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="334,344,bias.11,bias.9">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>6</dim>
				</port>
			</output>
		</layer>
		<layer id="313" name="__module.backbone.blocks.1.attention.attend/aten::scaled_dot_product_attention/ScaledDotProductAttention" type="ScaledDotProductAttention" version="opset13">
			<data causal="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>6</dim>
					<dim>4</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>6</dim>
					<dim>4</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>1</dim>
					<dim>6</dim>
				</port>
			</input>
			<output>
				<port id="4" precision="FP32" names="345,mixed.4">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>4</dim>
				</port>
			</output>
		</layer>
		<layer id="314" name="Constant_121973" type="Const" version="opset1">
			<data element_type="i64" shape="3" offset="4584" size="24" />
			<output>
				<port id="0" precision="I64">
					<dim>3</dim>
				</port>
			</output>
		</layer>
		<layer id="315" name="__module.backbone/aten::flatten/Reshape_1" type="Reshape" version="opset1">
			<data special_zero="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
					<dim>1</dim>
					<dim>4</dim>
				</port>
				<port id="1" precision="I64">
					<dim>3</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="347,x.18">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="316" name="Constant_120986" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="4608" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="317" name="__module.backbone.blocks.1.attention.out/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="355">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="318" name="Constant_120987" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="4640" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="319" name="__module.backbone.blocks.1.attention.out/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="358,levels.22">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="320" name="Constant_120988" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="321" name="Constant_120989" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="322" name="Constant_120990" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="323" name="Constant_120991" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="324" name="__module.backbone.blocks.1.attention.out/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="359,levels.24">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="325" name="self.module.quick.backbone.blocks.1.attention.out.weight" type="Const" version="opset1">
			<data element_type="i8" shape="8, 8" offset="4672" size="64" />
			<output>
				<port id="0" precision="I8" names="self.module.quick.backbone.blocks.1.attention.out.weight">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="326" name="__module.backbone.blocks.1.attention.out/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I8">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="327" name="Constant_120054" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3048" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="328" name="Constant_120094" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="4736" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="329" name="Minimum_88353" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="4768" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="330" name="Maximum_88352" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="4800" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="331" name="__module.backbone.blocks.1.attention.out/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="365">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="332" name="__module.backbone.blocks.1.attention.out/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="333" name="Constant_120992" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="4832" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="334" name="__module.backbone.blocks.1.attention.out/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="366,update.6">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="335" name="__module.backbone.blocks.1.add1/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="369,input.12">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="336" name="__module.backbone.blocks.1.norm2/aten::layer_norm/Multiply" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2080" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="337" name="__module.backbone.blocks.1.norm2/aten::layer_norm/MVN" type="MVN" version="opset6">
			<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="338" name="Constant_120993" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="4864" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="339" name="Multiply_119347" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="340" name="Constant_120994" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="4896" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="341" name="__module.backbone.blocks.1.mlp.up/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="386,levels.26">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="342" name="Constant_120995" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="343" name="Constant_120996" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="344" name="Constant_120997" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="345" name="Constant_120998" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="346" name="__module.backbone.blocks.1.mlp.up/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="387,levels.28">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="347" name="self.module.quick.backbone.blocks.1.mlp.up.weight" type="Const" version="opset1">
			<data element_type="i8" shape="8, 8" offset="4928" size="64" />
			<output>
				<port id="0" precision="I8" names="self.module.quick.backbone.blocks.1.mlp.up.weight">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="348" name="__module.backbone.blocks.1.mlp.up/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I8">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="349" name="Constant_120138" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3048" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="350" name="Constant_120178" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="4992" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="351" name="Minimum_88507" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="5024" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="352" name="Maximum_88506" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="5056" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="353" name="__module.backbone.blocks.1.mlp.up/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="393">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="354" name="__module.backbone.blocks.1.mlp.up/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="355" name="Constant_120999" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="5088" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="356" name="__module.backbone.blocks.1.mlp.up/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="394,input.14">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="357" name="__module.backbone.blocks.1.mlp.activation/aten::gelu/Gelu" type="Gelu" version="opset7">
			<data approximation_mode="ERF" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="395,x.23">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="358" name="Constant_121000" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="5120" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="359" name="__module.backbone.blocks.1.mlp.down/aten::mul/Multiply" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="403">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="360" name="Constant_121001" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="5152" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="361" name="__module.backbone.blocks.1.mlp.down/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="406,levels.30">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="362" name="Constant_121002" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="363" name="Constant_121003" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="364" name="Constant_121004" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="365" name="Constant_121005" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="366" name="__module.backbone.blocks.1.mlp.down/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="407,levels.32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="367" name="self.module.quick.backbone.blocks.1.mlp.down.weight" type="Const" version="opset1">
			<data element_type="i8" shape="8, 8" offset="5184" size="64" />
			<output>
				<port id="0" precision="I8" names="self.module.quick.backbone.blocks.1.mlp.down.weight">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="368" name="__module.backbone.blocks.1.mlp.down/aten::mul/Convert" type="Convert" version="opset1">
			<data destination_type="f32" />
			<input>
				<port id="0" precision="I8">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="369" name="Constant_120222" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="3048" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="370" name="Constant_120262" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="5248" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="371" name="Minimum_88612" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="5280" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="372" name="Maximum_88611" type="Const" version="opset1">
			<data element_type="f32" shape="8, 1" offset="5312" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="373" name="__module.backbone.blocks.1.mlp.down/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
			<data levels="256" auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="3" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
				<port id="4" precision="FP32">
					<dim>8</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="413">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="374" name="__module.backbone.blocks.1.mlp.down/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>8</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="375" name="Constant_121006" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="5344" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="376" name="__module.backbone.blocks.1.mlp.down/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="414,update.8">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="377" name="__module.backbone.blocks.1.add2/aten::add/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="415,416,x.24">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="378" name="Constant_88636" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="379" name="Constant_88638" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="380" name="Constant_88640" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="381" name="Constant_88634" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2048" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="382" name="__module.backbone/aten::slice/Slice_25" type="Slice" version="opset8">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64">
					<dim>1</dim>
				</port>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
				<port id="4" precision="I64">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="5" precision="FP32" names="417,input.15">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="383" name="__module.backbone.norm/aten::layer_norm/Multiply" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2080" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="384" name="__module.backbone.norm/aten::layer_norm/MVN" type="MVN" version="opset6">
			<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="385" name="Constant_121007" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="5376" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="386" name="__module.backbone.norm/aten::layer_norm/Multiply_1" type="Multiply" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="387" name="Constant_121008" type="Const" version="opset1">
			<data element_type="f32" shape="1, 1, 8" offset="5408" size="32" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="388" name="__module.backbone.norm/aten::layer_norm/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="421">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="389" name="Concat_111338" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="5440" size="16" />
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="390" name="__module.backbone/aten::flatten/Reshape_2" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="I64">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="422,input.16">
					<dim>-1</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="391" name="self.module.quick.backbone.head.weight" type="Const" version="opset1">
			<data element_type="f32" shape="2, 8" offset="5456" size="64" />
			<output>
				<port id="0" precision="FP32" names="self.module.quick.backbone.head.weight">
					<dim>2</dim>
					<dim>8</dim>
				</port>
			</output>
		</layer>
		<layer id="392" name="__module.backbone.head/aten::linear/MatMul" type="MatMul" version="opset1">
			<data transpose_a="false" transpose_b="true" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>8</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>2</dim>
					<dim>8</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="393" name="Constant_121009" type="Const" version="opset1">
			<data element_type="f32" shape="1, 2" offset="5520" size="8" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="394" name="__module.backbone.head/aten::linear/Add" type="Add" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="425,426,logits,logits.3">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="395" name="aten::softmax/Softmax" type="SoftMax" version="opset8">
			<data axis="1" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="FP32" names="427">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="396" name="aten::topk/TopK" type="TopK" version="opset11">
			<data axis="-1" mode="max" sort="value" index_element_type="i64" stable="false" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="FP32" names="428,430,432,best">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
				<port id="3" precision="I64" names="429">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="397" name="47_1_1" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64" names="47,47_1" />
			</output>
		</layer>
		<layer id="398" name="aten::select/Gather" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="FP32" names="431">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="399" name="aten::select/Gather_1" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="FP32" names="433">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="400" name="aten::sub/Subtract" type="Subtract" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="FP32" names="434">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="401" name="Constant_121010" type="Const" version="opset1">
			<data element_type="f32" shape="1" offset="5528" size="4" />
			<output>
				<port id="0" precision="FP32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="402" name="aten::lt/Less" type="Less" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
				</port>
				<port id="1" precision="FP32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="BOOL" names="439">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="403" name="aten::nonzero/NonZero" type="NonZero" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="BOOL">
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="404" name="Constant_117767" type="Const" version="opset1">
			<data element_type="i64" shape="2" offset="5536" size="16" />
			<output>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="405" name="aten::nonzero/Transpose" type="Reshape" version="opset1">
			<data special_zero="true" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
					<dim>-1</dim>
				</port>
				<port id="1" precision="I64">
					<dim>2</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I64" names="440,441">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="406" name="ShapeOf_121779" type="ShapeOf" version="opset3">
			<data output_type="i64" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="1" precision="I64">
					<dim>2</dim>
				</port>
			</output>
		</layer>
		<layer id="407" name="Constant_121780" type="Const" version="opset1">
			<data element_type="i64" shape="1" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="408" name="Constant_121781" type="Const" version="opset1">
			<data element_type="i64" shape="" offset="2040" size="8" />
			<output>
				<port id="0" precision="I64" />
			</output>
		</layer>
		<layer id="409" name="Gather_121782" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>2</dim>
				</port>
				<port id="1" precision="I64">
					<dim>1</dim>
				</port>
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="410" name="aten::len/Constant" type="Const" version="opset1">
			<data element_type="i32" shape="1" offset="2148" size="4" />
			<output>
				<port id="0" precision="I32">
					<dim>1</dim>
				</port>
			</output>
		</layer>
		<layer id="411" name="aten::len/ReduceSum" type="ReduceSum" version="opset1">
			<data keep_dims="false" />
			<input>
				<port id="0" precision="I64">
					<dim>1</dim>
				</port>
				<port id="1" precision="I32">
					<dim>1</dim>
				</port>
			</input>
			<output>
				<port id="2" precision="I64" names="443" />
			</output>
		</layer>
		<layer id="412" name="aten::gt/Greater" type="Greater" version="opset1">
			<data auto_broadcast="numpy" />
			<input>
				<port id="0" precision="I64" />
				<port id="1" precision="I64" />
			</input>
			<output>
				<port id="2" precision="BOOL" names="444" />
			</output>
		</layer>
		<layer id="413" name="aten::select/Gather_2" type="Gather" version="opset8">
			<data batch_dims="0" />
			<input>
				<port id="0" precision="I64">
					<dim>-1</dim>
					<dim>1</dim>
				</port>
				<port id="1" precision="I64" />
				<port id="2" precision="I64" />
			</input>
			<output>
				<port id="3" precision="I64" names="442_1">
					<dim>-1</dim>
				</port>
			</output>
		</layer>
		<layer id="414" name="prim::If/If" type="If" version="opset8">
			<else_port_map>
				<input external_port_id="2" internal_layer_id="0" />
				<output external_port_id="4" internal_layer_id="1" />
			</else_port_map>
			<then_port_map>
				<input external_port_id="1" internal_layer_id="0" />
				<input external_port_id="2" internal_layer_id="2" />
				<input external_port_id="3" internal_layer_id="1" />
				<output external_port_id="4" internal_layer_id="273" />
			</then_port_map>
			<input>
				<port id="0" precision="BOOL" />
				<port id="1" precision="FP32">
					<dim>-1</dim>
					<dim>3</dim>
					<dim>16</dim>
					<dim>16</dim>
				</port>
				<port id="2" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
				<port id="3" precision="I64">
					<dim>-1</dim>
				</port>
			</input>
			<output>
				<port id="4" precision="FP32" names="logits">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
			</output>
			<then_body>
				<layers>
					<layer id="0" name="Parameter_88745" type="Parameter" version="opset1">
						<data shape="?,3,16,16" element_type="f32" />
						<output>
							<port id="0" precision="FP32" names="20">
								<dim>-1</dim>
								<dim>3</dim>
								<dim>16</dim>
								<dim>16</dim>
							</port>
						</output>
					</layer>
					<layer id="1" name="Parameter_88747" type="Parameter" version="opset1">
						<data shape="?" element_type="i64" />
						<output>
							<port id="0" precision="I64" names="442,747">
								<dim>-1</dim>
							</port>
						</output>
					</layer>
					<layer id="2" name="Parameter_90274" type="Parameter" version="opset1">
						<data shape="?,2" element_type="f32" />
						<output>
							<port id="0" precision="FP32" names="436_1">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="3" name="48_1_1" type="Const" version="opset1">
						<data element_type="i64" shape="" offset="2048" size="8" />
						<output>
							<port id="0" precision="I64" names="48,48_1" />
						</output>
					</layer>
					<layer id="4" name="aten::unsqueeze/Unsqueeze" type="Unsqueeze" version="opset1">
						<input>
							<port id="0" precision="I64">
								<dim>-1</dim>
							</port>
							<port id="1" precision="I64" />
						</input>
						<output>
							<port id="2" precision="I64" names="748">
								<dim>-1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="5" name="self.module.full.stem.prefix" type="Const" version="opset1">
						<data element_type="f32" shape="1, 8" offset="5552" size="32" />
						<output>
							<port id="0" precision="FP32" names="self.module.full.stem.prefix">
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="6" name="47_1_1" type="Const" version="opset1">
						<data element_type="i64" shape="" offset="2040" size="8" />
						<output>
							<port id="0" precision="I64" names="47,47_1" />
						</output>
					</layer>
					<layer id="7" name="aten::index_select/Gather" type="Gather" version="opset8">
						<data batch_dims="0" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>3</dim>
								<dim>16</dim>
								<dim>16</dim>
							</port>
							<port id="1" precision="I64">
								<dim>-1</dim>
							</port>
							<port id="2" precision="I64" />
						</input>
						<output>
							<port id="3" precision="FP32" names="447">
								<dim>-1</dim>
								<dim>3</dim>
								<dim>16</dim>
								<dim>16</dim>
							</port>
						</output>
					</layer>
					<layer id="8" name="self.module.full.stem.patches.projection.weight" type="Const" version="opset1">
						<data element_type="f32" shape="8, 3, 4, 4" offset="5584" size="1536" />
						<output>
							<port id="0" precision="FP32" names="self.module.full.stem.patches.projection.weight">
								<dim>8</dim>
								<dim>3</dim>
								<dim>4</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="9" name="__module.stem.patches.projection/aten::_convolution/Convolution" type="Convolution" version="opset1">
						<data strides="4, 4" dilations="1, 1" pads_begin="0, 0" pads_end="0, 0" auto_pad="explicit" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>3</dim>
								<dim>16</dim>
								<dim>16</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>3</dim>
								<dim>4</dim>
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>8</dim>
								<dim>4</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="10" name="__module.stem.patches.projection/aten::_convolution/Reshape" type="Const" version="opset1">
						<data element_type="f32" shape="1, 8, 1, 1" offset="7120" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>8</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="11" name="__module.stem.patches.projection/aten::_convolution/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>8</dim>
								<dim>4</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>8</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="490">
								<dim>-1</dim>
								<dim>8</dim>
								<dim>4</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="12" name="__module.stem.patches/aten::permute/Mod" type="Const" version="opset1">
						<data element_type="i64" shape="4" offset="1720" size="32" />
						<output>
							<port id="0" precision="I64">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="13" name="__module.stem.patches/aten::permute/Transpose" type="Transpose" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>8</dim>
								<dim>4</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I64">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="492,x.1">
								<dim>-1</dim>
								<dim>4</dim>
								<dim>4</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="14" name="Constant_121011" type="Const" version="opset1">
						<data element_type="f32" shape="1, 4, 4, 8" offset="7152" size="512" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>4</dim>
								<dim>4</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="15" name="__module.stem.positions/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>4</dim>
								<dim>4</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>4</dim>
								<dim>4</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="504">
								<dim>-1</dim>
								<dim>4</dim>
								<dim>4</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="16" name="ShapeOf_121785" type="ShapeOf" version="opset3">
						<data output_type="i32" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>4</dim>
								<dim>4</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="I32">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="17" name="Constant_121786" type="Const" version="opset1">
						<data element_type="i64" shape="1" offset="2040" size="8" />
						<output>
							<port id="0" precision="I64">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="18" name="Constant_121787" type="Const" version="opset1">
						<data element_type="i64" shape="" offset="2040" size="8" />
						<output>
							<port id="0" precision="I64" />
						</output>
					</layer>
					<layer id="19" name="Gather_121788" type="Gather" version="opset8">
						<data batch_dims="0" />
						<input>
							<port id="0" precision="I32">
								<dim>4</dim>
							</port>
							<port id="1" precision="I64">
								<dim>1</dim>
							</port>
							<port id="2" precision="I64" />
						</input>
						<output>
							<port id="3" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="20" name="Convert_121795" type="Convert" version="opset1">
						<data destination_type="i64" />
						<input>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="I64" names="506">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="21" name="Constant_116869" type="Const" version="opset1">
						<data element_type="i64" shape="1" offset="2048" size="8" />
						<output>
							<port id="0" precision="I64">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="22" name="Constant_116871" type="Const" version="opset1">
						<data element_type="i64" shape="1" offset="2048" size="8" />
						<output>
							<port id="0" precision="I64">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="23" name="SequenceMark_88940" type="Concat" version="opset1">
						<data axis="0" />
						<input>
							<port id="0" precision="I64">
								<dim>1</dim>
							</port>
							<port id="1" precision="I64">
								<dim>1</dim>
							</port>
							<port id="2" precision="I64">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="3" precision="I64">
								<dim>3</dim>
							</port>
						</output>
					</layer>
					<layer id="24" name="__module.stem/aten::expand/Broadcast" type="Broadcast" version="opset3">
						<data mode="bidirectional" />
						<input>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>3</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="508">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="25" name="Constant_121862" type="Const" version="opset1">
						<data element_type="i64" shape="3" offset="7664" size="24" />
						<output>
							<port id="0" precision="I64">
								<dim>3</dim>
							</port>
						</output>
					</layer>
					<layer id="26" name="__module.stem/aten::flatten/Reshape" type="Reshape" version="opset1">
						<data special_zero="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>4</dim>
								<dim>4</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>3</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="505,patches.1">
								<dim>-1</dim>
								<dim>16</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="27" name="__module.stem/aten::cat/Concat" type="Concat" version="opset1">
						<data axis="1" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>-1</dim>
								<dim>16</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="510,x.3">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="28" name="__module.blocks.0.norm1/aten::layer_norm/Multiply" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2080" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="29" name="__module.blocks.0.norm1/aten::layer_norm/MVN" type="MVN" version="opset6">
						<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="30" name="Constant_121012" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="7688" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="31" name="Multiply_119357" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="32" name="Constant_121013" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="7720" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="33" name="__module.blocks.0.attention.qkv/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="534,levels.1">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="34" name="Constant_121014" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="35" name="Constant_121015" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="36" name="Constant_121016" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="37" name="Constant_121017" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="38" name="__module.blocks.0.attention.qkv/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="535,levels.3">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="39" name="self.module.full.blocks.0.attention.qkv.weight" type="Const" version="opset1">
						<data element_type="i8" shape="24, 8" offset="7752" size="192" />
						<output>
							<port id="0" precision="I8" names="self.module.full.blocks.0.attention.qkv.weight">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="40" name="__module.blocks.0.attention.qkv/aten::mul/Convert" type="Convert" version="opset1">
						<data destination_type="f32" />
						<input>
							<port id="0" precision="I8">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="41" name="Constant_120306" type="Const" version="opset1">
						<data element_type="f32" shape="24, 1" offset="2348" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="42" name="Constant_120346" type="Const" version="opset1">
						<data element_type="f32" shape="24, 1" offset="7944" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="43" name="Minimum_89073" type="Const" version="opset1">
						<data element_type="f32" shape="24, 1" offset="8040" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="44" name="Maximum_89072" type="Const" version="opset1">
						<data element_type="f32" shape="24, 1" offset="8136" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="45" name="__module.blocks.0.attention.qkv/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="541">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="46" name="__module.blocks.0.attention.qkv/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
						</output>
					</layer>
					<layer id="47" name="Constant_121018" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 24" offset="8232" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>24</dim>
							</port>
						</output>
					</layer>
					<layer id="48" name="__module.blocks.0.attention.qkv/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>24</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="542">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
						</output>
					</layer>
					<layer id="49" name="46_1_1" type="Const" version="opset1">
						<data element_type="i64" shape="" offset="2832" size="8" />
						<output>
							<port id="0" precision="I64" names="46,46_1" />
						</output>
					</layer>
					<layer id="50" name="__module.blocks.0.attention/prim::ListUnpack/ShapeOf" type="ShapeOf" version="opset3">
						<data output_type="i32" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="I32">
								<dim>3</dim>
							</port>
						</output>
					</layer>
					<layer id="51" name="Constant_89695" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2148" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="52" name="prim::ListUnpack/Gather" type="Gather" version="opset8">
						<data batch_dims="0" />
						<input>
							<port id="0" precision="I32">
								<dim>3</dim>
							</port>
							<port id="1" precision="I64" />
							<port id="2" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="3" precision="I32" />
						</output>
					</layer>
					<layer id="53" name="__module.backbone/prim::ListUnpack/Convert_1" type="Const" version="opset1">
						<data element_type="i32" shape="" offset="2840" size="4" />
						<output>
							<port id="0" precision="I32" />
						</output>
					</layer>
					<layer id="54" name="prim::ListUnpack/Divide" type="Divide" version="opset1">
						<data auto_broadcast="numpy" m_pythondiv="true" />
						<input>
							<port id="0" precision="I32" />
							<port id="1" precision="I32" />
						</input>
						<output>
							<port id="2" precision="I32" />
						</output>
					</layer>
					<layer id="55" name="prim::ListUnpack/Mod" type="Mod" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="I32" />
							<port id="1" precision="I32" />
						</input>
						<output>
							<port id="2" precision="I32" />
						</output>
					</layer>
					<layer id="56" name="Constant_89082" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2148" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="57" name="__module.blocks.0.attention/prim::ListUnpack/Greater" type="Greater" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="I32" />
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="BOOL">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="58" name="__module.blocks.0.attention/prim::ListUnpack/Convert_0" type="Convert" version="opset1">
						<data destination_type="i32" />
						<input>
							<port id="0" precision="BOOL">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="59" name="__module.blocks.0.attention/prim::ListUnpack/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="I32" />
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="60" name="Constant_89091" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2844" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="61" name="__module.blocks.0.attention/prim::ListUnpack/Broadcast" type="Broadcast" version="opset3">
						<data mode="numpy" />
						<input>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="I32">
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="62" name="Constant_89083" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2080" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="63" name="__module.blocks.0.attention/prim::ListUnpack/Concat" type="Concat" version="opset1">
						<data axis="0" />
						<input>
							<port id="0" precision="I32">
								<dim>2</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="I32">
								<dim>3</dim>
							</port>
						</output>
					</layer>
					<layer id="64" name="__module.blocks.0.attention/prim::ListUnpack/VariadicSplit" type="VariadicSplit" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
							<port id="1" precision="I64" />
							<port id="2" precision="I32">
								<dim>3</dim>
							</port>
						</input>
						<output>
							<port id="3" precision="FP32" names="544">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="4" precision="FP32" names="545">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="5" precision="FP32" names="546">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="65" name="Constant_121863" type="Const" version="opset1">
						<data element_type="i64" shape="4" offset="8328" size="32" />
						<output>
							<port id="0" precision="I64">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="66" name="__module.blocks.0.attention/aten::unflatten/Reshape" type="Reshape" version="opset1">
						<data special_zero="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="548">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="67" name="__module.blocks.0.attention/aten::transpose/ScatterElementsUpdate" type="Const" version="opset1">
						<data element_type="i32" shape="4" offset="2880" size="16" />
						<output>
							<port id="0" precision="I32">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="68" name="__module.blocks.0.attention/aten::transpose/Transpose" type="Transpose" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I32">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="549,q.1">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="69" name="Constant_121864" type="Const" version="opset1">
						<data element_type="i64" shape="4" offset="8328" size="32" />
						<output>
							<port id="0" precision="I64">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="70" name="__module.blocks.0.attention/aten::unflatten/Reshape_1" type="Reshape" version="opset1">
						<data special_zero="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="551">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="71" name="__module.blocks.0.attention/aten::transpose/ScatterElementsUpdate_1" type="Const" version="opset1">
						<data element_type="i32" shape="4" offset="2880" size="16" />
						<output>
							<port id="0" precision="I32">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="72" name="__module.blocks.0.attention/aten::transpose/Transpose_1" type="Transpose" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I32">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="552,k.1">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="73" name="Constant_121865" type="Const" version="opset1">
						<data element_type="i64" shape="4" offset="8328" size="32" />
						<output>
							<port id="0" precision="I64">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="74" name="__module.blocks.0.attention/aten::unflatten/Reshape_2" type="Reshape" version="opset1">
						<data special_zero="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="554">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="75" name="__module.blocks.0.attention/aten::transpose/ScatterElementsUpdate_2" type="Const" version="opset1">
						<data element_type="i32" shape="4" offset="2880" size="16" />
						<output>
							<port id="0" precision="I32">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="76" name="__module.blocks.0.attention/aten::transpose/Transpose_2" type="Transpose" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I32">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="555,v.1">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="77" name="__module.blocks.0.attention.attend/aten::scaled_dot_product_attention/ScaledDotProductAttention" type="ScaledDotProductAttention" version="opset13">
						<data causal="false" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="3" precision="FP32" names="556,mixed.1">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="78" name="__module.blocks.0.attention/aten::transpose/ScatterElementsUpdate_3" type="Const" version="opset1">
						<data element_type="i32" shape="4" offset="2880" size="16" />
						<output>
							<port id="0" precision="I32">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="79" name="__module.blocks.0.attention/aten::transpose/Transpose_3" type="Transpose" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I32">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="557">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="80" name="Constant_121866" type="Const" version="opset1">
						<data element_type="i64" shape="3" offset="8360" size="24" />
						<output>
							<port id="0" precision="I64">
								<dim>3</dim>
							</port>
						</output>
					</layer>
					<layer id="81" name="__module.blocks.0.attention/aten::flatten/Reshape" type="Reshape" version="opset1">
						<data special_zero="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I64">
								<dim>3</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="558,x.7">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="82" name="Constant_121019" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="8384" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="83" name="__module.blocks.0.attention.out/aten::mul/Multiply" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="566">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="84" name="Constant_121020" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="8416" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="85" name="__module.blocks.0.attention.out/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="569,levels.5">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="86" name="Constant_121021" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="87" name="Constant_121022" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="88" name="Constant_121023" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="89" name="Constant_121024" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="90" name="__module.blocks.0.attention.out/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="570,levels.7">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="91" name="self.module.full.blocks.0.attention.out.weight" type="Const" version="opset1">
						<data element_type="i8" shape="8, 8" offset="8448" size="64" />
						<output>
							<port id="0" precision="I8" names="self.module.full.blocks.0.attention.out.weight">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="92" name="__module.blocks.0.attention.out/aten::mul/Convert" type="Convert" version="opset1">
						<data destination_type="f32" />
						<input>
							<port id="0" precision="I8">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="93" name="Constant_120390" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="3048" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="94" name="Constant_120430" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="3784" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="95" name="Minimum_89359" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="8512" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="96" name="Maximum_89358" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="8544" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="97" name="__module.blocks.0.attention.out/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="576">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="98" name="__module.blocks.0.attention.out/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="99" name="Constant_121025" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="8576" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="100" name="__module.blocks.0.attention.out/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="577,update.1">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="101" name="__module.blocks.0.add1/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="578,input.3">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="102" name="__module.blocks.0.norm2/aten::layer_norm/Multiply" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2080" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="103" name="__module.blocks.0.norm2/aten::layer_norm/MVN" type="MVN" version="opset6">
						<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="104" name="Constant_121026" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="8608" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="105" name="Multiply_119367" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="106" name="Constant_121027" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="8640" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="107" name="__module.blocks.0.mlp.up/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="596,levels.9">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="108" name="Constant_121028" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="109" name="Constant_121029" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="110" name="Constant_121030" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="111" name="Constant_121031" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="112" name="__module.blocks.0.mlp.up/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="597,levels.11">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="113" name="self.module.full.blocks.0.mlp.up.weight" type="Const" version="opset1">
						<data element_type="i8" shape="8, 8" offset="8672" size="64" />
						<output>
							<port id="0" precision="I8" names="self.module.full.blocks.0.mlp.up.weight">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="114" name="__module.blocks.0.mlp.up/aten::mul/Convert" type="Convert" version="opset1">
						<data destination_type="f32" />
						<input>
							<port id="0" precision="I8">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="115" name="Constant_120474" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="3048" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="116" name="Constant_120514" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="8736" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="117" name="Minimum_89477" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="8768" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="118" name="Maximum_89476" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="8800" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="119" name="__module.blocks.0.mlp.up/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="603">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="120" name="__module.blocks.0.mlp.up/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="121" name="Constant_121032" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="8832" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="122" name="__module.blocks.0.mlp.up/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="604,input.5">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="123" name="__module.blocks.0.mlp.activation/aten::gelu/Gelu" type="Gelu" version="opset7">
						<data approximation_mode="ERF" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32" names="605,x.11">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="124" name="Constant_121033" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="8864" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="125" name="__module.blocks.0.mlp.down/aten::mul/Multiply" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="613">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="126" name="Constant_121034" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="8896" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="127" name="__module.blocks.0.mlp.down/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="616,levels.13">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="128" name="Constant_121035" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="129" name="Constant_121036" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="130" name="Constant_121037" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="131" name="Constant_121038" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="132" name="__module.blocks.0.mlp.down/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="617,levels.15">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="133" name="self.module.full.blocks.0.mlp.down.weight" type="Const" version="opset1">
						<data element_type="i8" shape="8, 8" offset="8928" size="64" />
						<output>
							<port id="0" precision="I8" names="self.module.full.blocks.0.mlp.down.weight">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="134" name="__module.blocks.0.mlp.down/aten::mul/Convert" type="Convert" version="opset1">
						<data destination_type="f32" />
						<input>
							<port id="0" precision="I8">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="135" name="Constant_120558" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="3048" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="136" name="Constant_120598" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="8992" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="137" name="Minimum_89571" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="9024" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="138" name="Maximum_89570" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="9056" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="139" name="__module.blocks.0.mlp.down/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="623">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="140" name="__module.blocks.0.mlp.down/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="141" name="Constant_121039" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="9088" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="142" name="__module.blocks.0.mlp.down/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="624,update.3">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="143" name="__module.blocks.0.add2/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="625,686,input.7">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="144" name="aten::slice/Reshape_10" type="Const" version="opset1">
						<data element_type="i64" shape="1" offset="2040" size="8" />
						<output>
							<port id="0" precision="I64">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="145" name="aten::slice/Reshape_17" type="Const" version="opset1">
						<data element_type="i64" shape="1" offset="2048" size="8" />
						<output>
							<port id="0" precision="I64">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="146" name="aten::slice/Slice_9" type="Slice" version="opset8">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>1</dim>
							</port>
							<port id="2" precision="I64">
								<dim>1</dim>
							</port>
							<port id="3" precision="I64">
								<dim>1</dim>
							</port>
							<port id="4" precision="I64">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="687,x.17">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="147" name="__module.blocks.1.norm1/aten::layer_norm/Multiply" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2080" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="148" name="__module.blocks.1.norm1/aten::layer_norm/MVN" type="MVN" version="opset6">
						<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="149" name="Constant_121040" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="9120" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="150" name="Multiply_119377" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="151" name="Constant_121041" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="9152" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="152" name="__module.blocks.1.attention.qkv/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="640,levels.17">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="153" name="Constant_121042" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="154" name="Constant_121043" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="155" name="Constant_121044" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="156" name="Constant_121045" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="157" name="__module.blocks.1.attention.qkv/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="641,levels.19">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="158" name="self.module.full.blocks.1.attention.qkv.weight" type="Const" version="opset1">
						<data element_type="i8" shape="24, 8" offset="9184" size="192" />
						<output>
							<port id="0" precision="I8" names="self.module.full.blocks.1.attention.qkv.weight">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="159" name="__module.blocks.1.attention.qkv/aten::mul/Convert" type="Convert" version="opset1">
						<data destination_type="f32" />
						<input>
							<port id="0" precision="I8">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="160" name="Constant_120642" type="Const" version="opset1">
						<data element_type="f32" shape="24, 1" offset="2348" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="161" name="Constant_120682" type="Const" version="opset1">
						<data element_type="f32" shape="24, 1" offset="9376" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="162" name="Minimum_89686" type="Const" version="opset1">
						<data element_type="f32" shape="24, 1" offset="9472" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="163" name="Maximum_89685" type="Const" version="opset1">
						<data element_type="f32" shape="24, 1" offset="9568" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="164" name="__module.blocks.1.attention.qkv/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>24</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>24</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="647">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="165" name="__module.blocks.1.attention.qkv/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>24</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
						</output>
					</layer>
					<layer id="166" name="Constant_121046" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 24" offset="9664" size="96" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>24</dim>
							</port>
						</output>
					</layer>
					<layer id="167" name="__module.blocks.1.attention.qkv/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>24</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="648">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
						</output>
					</layer>
					<layer id="168" name="prim::ListUnpack/Greater" type="Greater" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="I32" />
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="BOOL">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="169" name="prim::ListUnpack/Convert_0" type="Convert" version="opset1">
						<data destination_type="i32" />
						<input>
							<port id="0" precision="BOOL">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="170" name="prim::ListUnpack/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="I32" />
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="171" name="Constant_89704" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2844" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="172" name="prim::ListUnpack/Broadcast" type="Broadcast" version="opset3">
						<data mode="numpy" />
						<input>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="I32">
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="173" name="Constant_89696" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2080" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="174" name="prim::ListUnpack/Concat" type="Concat" version="opset1">
						<data axis="0" />
						<input>
							<port id="0" precision="I32">
								<dim>2</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="I32">
								<dim>3</dim>
							</port>
						</output>
					</layer>
					<layer id="175" name="prim::ListUnpack/VariadicSplit" type="VariadicSplit" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>24</dim>
							</port>
							<port id="1" precision="I64" />
							<port id="2" precision="I32">
								<dim>3</dim>
							</port>
						</input>
						<output>
							<port id="3" precision="FP32" names="650,653,q.3">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="4" precision="FP32" names="651">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="5" precision="FP32" names="652">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="176" name="aten::slice/Slice_11" type="Slice" version="opset8">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>1</dim>
							</port>
							<port id="2" precision="I64">
								<dim>1</dim>
							</port>
							<port id="3" precision="I64">
								<dim>1</dim>
							</port>
							<port id="4" precision="I64">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="654">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="177" name="Constant_121704" type="Const" version="opset1">
						<data element_type="i64" shape="4" offset="3224" size="32" />
						<output>
							<port id="0" precision="I64">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="178" name="aten::transpose/Transpose" type="Reshape" version="opset1">
						<data special_zero="false" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="657,q">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>1</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="179" name="Constant_121867" type="Const" version="opset1">
						<data element_type="i64" shape="4" offset="8328" size="32" />
						<output>
							<port id="0" precision="I64">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="180" name="aten::unflatten/Reshape_1" type="Reshape" version="opset1">
						<data special_zero="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="659">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="181" name="aten::transpose/ScatterElementsUpdate_1" type="Const" version="opset1">
						<data element_type="i32" shape="4" offset="2880" size="16" />
						<output>
							<port id="0" precision="I32">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="182" name="aten::transpose/Transpose_1" type="Transpose" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I32">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="660,k">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="183" name="Constant_121868" type="Const" version="opset1">
						<data element_type="i64" shape="4" offset="8328" size="32" />
						<output>
							<port id="0" precision="I64">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="184" name="aten::unflatten/Reshape_2" type="Reshape" version="opset1">
						<data special_zero="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="662">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="185" name="aten::transpose/ScatterElementsUpdate_2" type="Const" version="opset1">
						<data element_type="i32" shape="4" offset="2880" size="16" />
						<output>
							<port id="0" precision="I32">
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="186" name="aten::transpose/Transpose_2" type="Transpose" version="opset1">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>17</dim>
								<dim>2</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I32">
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="663,v">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="187" name="__module.blocks.1.attention.attend/aten::scaled_dot_product_attention/ScaledDotProductAttention" type="ScaledDotProductAttention" version="opset13">
						<data causal="false" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>1</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>17</dim>
								<dim>4</dim>
							</port>
						</input>
						<output>
							<port id="3" precision="FP32" names="664,mixed">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>1</dim>
								<dim>4</dim>
							</port>
						</output>
					</layer>
					<layer id="188" name="Constant_121975" type="Const" version="opset1">
						<data element_type="i64" shape="3" offset="4584" size="24" />
						<output>
							<port id="0" precision="I64">
								<dim>3</dim>
							</port>
						</output>
					</layer>
					<layer id="189" name="aten::flatten/Reshape" type="Reshape" version="opset1">
						<data special_zero="false" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
								<dim>1</dim>
								<dim>4</dim>
							</port>
							<port id="1" precision="I64">
								<dim>3</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="666,x.15">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="190" name="Constant_121047" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="9760" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="191" name="__module.blocks.1.attention.out/aten::mul/Multiply" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="674">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="192" name="Constant_121048" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="9792" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="193" name="__module.blocks.1.attention.out/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="677,levels.21">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="194" name="Constant_121049" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="195" name="Constant_121050" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="196" name="Constant_121051" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="197" name="Constant_121052" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="198" name="__module.blocks.1.attention.out/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="678,levels.23">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="199" name="self.module.full.blocks.1.attention.out.weight" type="Const" version="opset1">
						<data element_type="i8" shape="8, 8" offset="9824" size="64" />
						<output>
							<port id="0" precision="I8" names="self.module.full.blocks.1.attention.out.weight">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="200" name="__module.blocks.1.attention.out/aten::mul/Convert" type="Convert" version="opset1">
						<data destination_type="f32" />
						<input>
							<port id="0" precision="I8">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="201" name="Constant_120726" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="3048" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="202" name="Constant_120766" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="4736" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="203" name="Minimum_89984" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="9888" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="204" name="Maximum_89983" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="9920" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="205" name="__module.blocks.1.attention.out/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="684">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="206" name="__module.blocks.1.attention.out/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="207" name="Constant_121053" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="9952" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="208" name="__module.blocks.1.attention.out/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="685,update.5">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="209" name="__module.blocks.1.add1/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="688,input.9">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="210" name="__module.blocks.1.norm2/aten::layer_norm/Multiply" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2080" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="211" name="__module.blocks.1.norm2/aten::layer_norm/MVN" type="MVN" version="opset6">
						<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="212" name="Constant_121054" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="9984" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="213" name="Multiply_119387" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="214" name="Constant_121055" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="10016" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="215" name="__module.blocks.1.mlp.up/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="706,levels.25">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="216" name="Constant_121056" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="217" name="Constant_121057" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="218" name="Constant_121058" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="219" name="Constant_121059" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="220" name="__module.blocks.1.mlp.up/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="707,levels.27">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="221" name="self.module.full.blocks.1.mlp.up.weight" type="Const" version="opset1">
						<data element_type="i8" shape="8, 8" offset="10048" size="64" />
						<output>
							<port id="0" precision="I8" names="self.module.full.blocks.1.mlp.up.weight">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="222" name="__module.blocks.1.mlp.up/aten::mul/Convert" type="Convert" version="opset1">
						<data destination_type="f32" />
						<input>
							<port id="0" precision="I8">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="223" name="Constant_120810" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="3048" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="224" name="Constant_120850" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="10112" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="225" name="Minimum_90114" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="10144" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="226" name="Maximum_90113" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="10176" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="227" name="__module.blocks.1.mlp.up/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="713">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="228" name="__module.blocks.1.mlp.up/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="229" name="Constant_121060" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="10208" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="230" name="__module.blocks.1.mlp.up/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="714,input.11">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="231" name="__module.blocks.1.mlp.activation/aten::gelu/Gelu" type="Gelu" version="opset7">
						<data approximation_mode="ERF" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32" names="715,x.21">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="232" name="Constant_121061" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="10240" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="233" name="__module.blocks.1.mlp.down/aten::mul/Multiply" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="723">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="234" name="Constant_121062" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="10272" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="235" name="__module.blocks.1.mlp.down/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="726,levels.29">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="236" name="Constant_121063" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="237" name="Constant_121064" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="238" name="Constant_121065" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2148" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="239" name="Constant_121066" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 1" offset="2152" size="4" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="240" name="__module.blocks.1.mlp.down/aten::fake_quantize_per_tensor_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="727,levels">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="241" name="self.module.full.blocks.1.mlp.down.weight" type="Const" version="opset1">
						<data element_type="i8" shape="8, 8" offset="10304" size="64" />
						<output>
							<port id="0" precision="I8" names="self.module.full.blocks.1.mlp.down.weight">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="242" name="__module.blocks.1.mlp.down/aten::mul/Convert" type="Convert" version="opset1">
						<data destination_type="f32" />
						<input>
							<port id="0" precision="I8">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="243" name="Constant_120894" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="3048" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="244" name="Constant_120934" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="10368" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="245" name="Minimum_90207" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="10400" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="246" name="Maximum_90206" type="Const" version="opset1">
						<data element_type="f32" shape="8, 1" offset="10432" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="247" name="__module.blocks.1.mlp.down/aten::fake_quantize_per_channel_affine/FakeQuantize" type="FakeQuantize" version="opset1">
						<data levels="256" auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="3" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
							<port id="4" precision="FP32">
								<dim>8</dim>
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="733">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="248" name="__module.blocks.1.mlp.down/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>8</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="249" name="Constant_121067" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="10464" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="250" name="__module.blocks.1.mlp.down/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="734,update">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="251" name="__module.blocks.1.add2/aten::add/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="735,736,x">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="252" name="aten::slice/Slice_13" type="Slice" version="opset8">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>1</dim>
							</port>
							<port id="2" precision="I64">
								<dim>1</dim>
							</port>
							<port id="3" precision="I64">
								<dim>1</dim>
							</port>
							<port id="4" precision="I64">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32" names="737,input.13">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="253" name="__module.norm/aten::layer_norm/Multiply" type="Const" version="opset1">
						<data element_type="i32" shape="1" offset="2080" size="4" />
						<output>
							<port id="0" precision="I32">
								<dim>1</dim>
							</port>
						</output>
					</layer>
					<layer id="254" name="__module.norm/aten::layer_norm/MVN" type="MVN" version="opset6">
						<data eps="9.9999999747524271e-07" normalize_variance="true" eps_mode="INSIDE_SQRT" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I32">
								<dim>1</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="255" name="Constant_121068" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="10496" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="256" name="__module.norm/aten::layer_norm/Multiply_1" type="Multiply" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="257" name="Constant_121069" type="Const" version="opset1">
						<data element_type="f32" shape="1, 1, 8" offset="10528" size="32" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="258" name="__module.norm/aten::layer_norm/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="741">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="259" name="Concat_111344" type="Const" version="opset1">
						<data element_type="i64" shape="2" offset="5440" size="16" />
						<output>
							<port id="0" precision="I64">
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="260" name="aten::flatten/Reshape_1" type="Reshape" version="opset1">
						<data special_zero="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="I64">
								<dim>2</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="742,input">
								<dim>-1</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="261" name="self.module.full.head.weight" type="Const" version="opset1">
						<data element_type="f32" shape="2, 8" offset="10560" size="64" />
						<output>
							<port id="0" precision="FP32" names="self.module.full.head.weight">
								<dim>2</dim>
								<dim>8</dim>
							</port>
						</output>
					</layer>
					<layer id="262" name="__module.head/aten::linear/MatMul" type="MatMul" version="opset1">
						<data transpose_a="false" transpose_b="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>8</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>2</dim>
								<dim>8</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="263" name="Constant_121070" type="Const" version="opset1">
						<data element_type="f32" shape="1, 2" offset="10624" size="8" />
						<output>
							<port id="0" precision="FP32">
								<dim>1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="264" name="__module.head/aten::linear/Add" type="Add" version="opset1">
						<data auto_broadcast="numpy" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
							<port id="1" precision="FP32">
								<dim>1</dim>
								<dim>2</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="FP32" names="745,746,again.1">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="265" name="aten::expand_as/ShapeOf" type="ShapeOf" version="opset3">
						<data output_type="i32" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="I32">
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="266" name="aten::expand_as/Broadcast" type="Broadcast" version="opset3">
						<data mode="bidirectional" />
						<input>
							<port id="0" precision="I64">
								<dim>-1</dim>
								<dim>1</dim>
							</port>
							<port id="1" precision="I32">
								<dim>2</dim>
							</port>
						</input>
						<output>
							<port id="2" precision="I64" names="749">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="267" name="aten::scatter/Convert" type="Convert" version="opset1">
						<data destination_type="i32" />
						<input>
							<port id="0" precision="I64">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</input>
						<output>
							<port id="1" precision="I32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="268" name="aten::scatter/Broadcast" type="Const" version="opset1">
						<data element_type="i32" shape="2" offset="2040" size="8" />
						<output>
							<port id="0" precision="I32">
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="269" name="aten::scatter/Broadcast_1" type="Const" version="opset1">
						<data element_type="i32" shape="2" offset="10632" size="8" />
						<output>
							<port id="0" precision="I32">
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="270" name="Constant_93452" type="Const" version="opset1">
						<data element_type="i64" shape="2" offset="10640" size="16" />
						<output>
							<port id="0" precision="I64">
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="271" name="aten::scatter/Slice" type="Slice" version="opset8">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
							<port id="1" precision="I32">
								<dim>2</dim>
							</port>
							<port id="2" precision="I32">
								<dim>2</dim>
							</port>
							<port id="3" precision="I32">
								<dim>2</dim>
							</port>
							<port id="4" precision="I64">
								<dim>2</dim>
							</port>
						</input>
						<output>
							<port id="5" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="272" name="aten::scatter/ScatterElementsUpdate" type="ScatterElementsUpdate" version="opset12">
						<data reduction="none" use_init_val="true" />
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
							<port id="1" precision="I32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
							<port id="2" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
							<port id="3" precision="I64" />
						</input>
						<output>
							<port id="4" precision="FP32" names="750,logits.7">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="273" name="Result_90301" type="Result" version="opset1" output_names="750,logits.7">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</input>
					</layer>
				</layers>
				<edges>
					<edge from-layer="0" from-port="0" to-layer="7" to-port="0" />
					<edge from-layer="1" from-port="0" to-layer="7" to-port="1" />
					<edge from-layer="1" from-port="0" to-layer="4" to-port="0" />
					<edge from-layer="2" from-port="0" to-layer="272" to-port="0" />
					<edge from-layer="3" from-port="0" to-layer="4" to-port="1" />
					<edge from-layer="4" from-port="2" to-layer="266" to-port="0" />
					<edge from-layer="5" from-port="0" to-layer="24" to-port="0" />
					<edge from-layer="6" from-port="0" to-layer="272" to-port="3" />
					<edge from-layer="6" from-port="0" to-layer="7" to-port="2" />
					<edge from-layer="7" from-port="3" to-layer="9" to-port="0" />
					<edge from-layer="8" from-port="0" to-layer="9" to-port="1" />
					<edge from-layer="9" from-port="2" to-layer="11" to-port="0" />
					<edge from-layer="10" from-port="0" to-layer="11" to-port="1" />
					<edge from-layer="11" from-port="2" to-layer="13" to-port="0" />
					<edge from-layer="12" from-port="0" to-layer="13" to-port="1" />
					<edge from-layer="13" from-port="2" to-layer="15" to-port="0" />
					<edge from-layer="14" from-port="0" to-layer="15" to-port="1" />
					<edge from-layer="15" from-port="2" to-layer="16" to-port="0" />
					<edge from-layer="15" from-port="2" to-layer="26" to-port="0" />
					<edge from-layer="16" from-port="1" to-layer="19" to-port="0" />
					<edge from-layer="17" from-port="0" to-layer="19" to-port="1" />
					<edge from-layer="18" from-port="0" to-layer="19" to-port="2" />
					<edge from-layer="19" from-port="3" to-layer="20" to-port="0" />
					<edge from-layer="20" from-port="1" to-layer="23" to-port="0" />
					<edge from-layer="21" from-port="0" to-layer="23" to-port="1" />
					<edge from-layer="22" from-port="0" to-layer="23" to-port="2" />
					<edge from-layer="23" from-port="3" to-layer="24" to-port="1" />
					<edge from-layer="24" from-port="2" to-layer="27" to-port="0" />
					<edge from-layer="25" from-port="0" to-layer="26" to-port="1" />
					<edge from-layer="26" from-port="2" to-layer="27" to-port="1" />
					<edge from-layer="27" from-port="2" to-layer="29" to-port="0" />
					<edge from-layer="27" from-port="2" to-layer="101" to-port="0" />
					<edge from-layer="28" from-port="0" to-layer="29" to-port="1" />
					<edge from-layer="29" from-port="2" to-layer="31" to-port="0" />
					<edge from-layer="30" from-port="0" to-layer="31" to-port="1" />
					<edge from-layer="31" from-port="2" to-layer="33" to-port="0" />
					<edge from-layer="32" from-port="0" to-layer="33" to-port="1" />
					<edge from-layer="33" from-port="2" to-layer="38" to-port="0" />
					<edge from-layer="34" from-port="0" to-layer="38" to-port="1" />
					<edge from-layer="35" from-port="0" to-layer="38" to-port="2" />
					<edge from-layer="36" from-port="0" to-layer="38" to-port="3" />
					<edge from-layer="37" from-port="0" to-layer="38" to-port="4" />
					<edge from-layer="38" from-port="5" to-layer="46" to-port="0" />
					<edge from-layer="39" from-port="0" to-layer="40" to-port="0" />
					<edge from-layer="40" from-port="1" to-layer="45" to-port="0" />
					<edge from-layer="41" from-port="0" to-layer="45" to-port="1" />
					<edge from-layer="42" from-port="0" to-layer="45" to-port="2" />
					<edge from-layer="43" from-port="0" to-layer="45" to-port="3" />
					<edge from-layer="44" from-port="0" to-layer="45" to-port="4" />
					<edge from-layer="45" from-port="5" to-layer="46" to-port="1" />
					<edge from-layer="46" from-port="2" to-layer="48" to-port="0" />
					<edge from-layer="47" from-port="0" to-layer="48" to-port="1" />
					<edge from-layer="48" from-port="2" to-layer="64" to-port="0" />
					<edge from-layer="48" from-port="2" to-layer="50" to-port="0" />
					<edge from-layer="49" from-port="0" to-layer="64" to-port="1" />
					<edge from-layer="49" from-port="0" to-layer="175" to-port="1" />
					<edge from-layer="49" from-port="0" to-layer="52" to-port="1" />
					<edge from-layer="50" from-port="1" to-layer="52" to-port="0" />
					<edge from-layer="51" from-port="0" to-layer="168" to-port="1" />
					<edge from-layer="51" from-port="0" to-layer="52" to-port="2" />
					<edge from-layer="52" from-port="3" to-layer="55" to-port="0" />
					<edge from-layer="52" from-port="3" to-layer="54" to-port="0" />
					<edge from-layer="53" from-port="0" to-layer="55" to-port="1" />
					<edge from-layer="53" from-port="0" to-layer="54" to-port="1" />
					<edge from-layer="54" from-port="2" to-layer="170" to-port="0" />
					<edge from-layer="54" from-port="2" to-layer="59" to-port="0" />
					<edge from-layer="55" from-port="2" to-layer="168" to-port="0" />
					<edge from-layer="55" from-port="2" to-layer="57" to-port="0" />
					<edge from-layer="56" from-port="0" to-layer="57" to-port="1" />
					<edge from-layer="57" from-port="2" to-layer="58" to-port="0" />
					<edge from-layer="58" from-port="1" to-layer="59" to-port="1" />
					<edge from-layer="59" from-port="2" to-layer="61" to-port="0" />
					<edge from-layer="60" from-port="0" to-layer="61" to-port="1" />
					<edge from-layer="61" from-port="2" to-layer="63" to-port="0" />
					<edge from-layer="62" from-port="0" to-layer="63" to-port="1" />
					<edge from-layer="63" from-port="2" to-layer="64" to-port="2" />
					<edge from-layer="64" from-port="3" to-layer="66" to-port="0" />
					<edge from-layer="64" from-port="5" to-layer="74" to-port="0" />
					<edge from-layer="64" from-port="4" to-layer="70" to-port="0" />
					<edge from-layer="65" from-port="0" to-layer="66" to-port="1" />
					<edge from-layer="66" from-port="2" to-layer="68" to-port="0" />
					<edge from-layer="67" from-port="0" to-layer="68" to-port="1" />
					<edge from-layer="68" from-port="2" to-layer="77" to-port="0" />
					<edge from-layer="69" from-port="0" to-layer="70" to-port="1" />
					<edge from-layer="70" from-port="2" to-layer="72" to-port="0" />
					<edge from-layer="71" from-port="0" to-layer="72" to-port="1" />
					<edge from-layer="72" from-port="2" to-layer="77" to-port="1" />
					<edge from-layer="73" from-port="0" to-layer="74" to-port="1" />
					<edge from-layer="74" from-port="2" to-layer="76" to-port="0" />
					<edge from-layer="75" from-port="0" to-layer="76" to-port="1" />
					<edge from-layer="76" from-port="2" to-layer="77" to-port="2" />
					<edge from-layer="77" from-port="3" to-layer="79" to-port="0" />
					<edge from-layer="78" from-port="0" to-layer="79" to-port="1" />
					<edge from-layer="79" from-port="2" to-layer="81" to-port="0" />
					<edge from-layer="80" from-port="0" to-layer="81" to-port="1" />
					<edge from-layer="81" from-port="2" to-layer="83" to-port="0" />
					<edge from-layer="82" from-port="0" to-layer="83" to-port="1" />
					<edge from-layer="83" from-port="2" to-layer="85" to-port="0" />
					<edge from-layer="84" from-port="0" to-layer="85" to-port="1" />
					<edge from-layer="85" from-port="2" to-layer="90" to-port="0" />
					<edge from-layer="86" from-port="0" to-layer="90" to-port="1" />
					<edge from-layer="87" from-port="0" to-layer="90" to-port="2" />
					<edge from-layer="88" from-port="0" to-layer="90" to-port="3" />
					<edge from-layer="89" from-port="0" to-layer="90" to-port="4" />
					<edge from-layer="90" from-port="5" to-layer="98" to-port="0" />
					<edge from-layer="91" from-port="0" to-layer="92" to-port="0" />
					<edge from-layer="92" from-port="1" to-layer="97" to-port="0" />
					<edge from-layer="93" from-port="0" to-layer="97" to-port="1" />
					<edge from-layer="94" from-port="0" to-layer="97" to-port="2" />
					<edge from-layer="95" from-port="0" to-layer="97" to-port="3" />
					<edge from-layer="96" from-port="0" to-layer="97" to-port="4" />
					<edge from-layer="97" from-port="5" to-layer="98" to-port="1" />
					<edge from-layer="98" from-port="2" to-layer="100" to-port="0" />
					<edge from-layer="99" from-port="0" to-layer="100" to-port="1" />
					<edge from-layer="100" from-port="2" to-layer="101" to-port="1" />
					<edge from-layer="101" from-port="2" to-layer="143" to-port="0" />
					<edge from-layer="101" from-port="2" to-layer="103" to-port="0" />
					<edge from-layer="102" from-port="0" to-layer="103" to-port="1" />
					<edge from-layer="103" from-port="2" to-layer="105" to-port="0" />
					<edge from-layer="104" from-port="0" to-layer="105" to-port="1" />
					<edge from-layer="105" from-port="2" to-layer="107" to-port="0" />
					<edge from-layer="106" from-port="0" to-layer="107" to-port="1" />
					<edge from-layer="107" from-port="2" to-layer="112" to-port="0" />
					<edge from-layer="108" from-port="0" to-layer="112" to-port="1" />
					<edge from-layer="109" from-port="0" to-layer="112" to-port="2" />
					<edge from-layer="110" from-port="0" to-layer="112" to-port="3" />
					<edge from-layer="111" from-port="0" to-layer="112" to-port="4" />
					<edge from-layer="112" from-port="5" to-layer="120" to-port="0" />
					<edge from-layer="113" from-port="0" to-layer="114" to-port="0" />
					<edge from-layer="114" from-port="1" to-layer="119" to-port="0" />
					<edge from-layer="115" from-port="0" to-layer="119" to-port="1" />
					<edge from-layer="116" from-port="0" to-layer="119" to-port="2" />
					<edge from-layer="117" from-port="0" to-layer="119" to-port="3" />
					<edge from-layer="118" from-port="0" to-layer="119" to-port="4" />
					<edge from-layer="119" from-port="5" to-layer="120" to-port="1" />
					<edge from-layer="120" from-port="2" to-layer="122" to-port="0" />
					<edge from-layer="121" from-port="0" to-layer="122" to-port="1" />
					<edge from-layer="122" from-port="2" to-layer="123" to-port="0" />
					<edge from-layer="123" from-port="1" to-layer="125" to-port="0" />
					<edge from-layer="124" from-port="0" to-layer="125" to-port="1" />
					<edge from-layer="125" from-port="2" to-layer="127" to-port="0" />
					<edge from-layer="126" from-port="0" to-layer="127" to-port="1" />
					<edge from-layer="127" from-port="2" to-layer="132" to-port="0" />
					<edge from-layer="128" from-port="0" to-layer="132" to-port="1" />
					<edge from-layer="129" from-port="0" to-layer="132" to-port="2" />
					<edge from-layer="130" from-port="0" to-layer="132" to-port="3" />
					<edge from-layer="131" from-port="0" to-layer="132" to-port="4" />
					<edge from-layer="132" from-port="5" to-layer="140" to-port="0" />
					<edge from-layer="133" from-port="0" to-layer="134" to-port="0" />
					<edge from-layer="134" from-port="1" to-layer="139" to-port="0" />
					<edge from-layer="135" from-port="0" to-layer="139" to-port="1" />
					<edge from-layer="136" from-port="0" to-layer="139" to-port="2" />
					<edge from-layer="137" from-port="0" to-layer="139" to-port="3" />
					<edge from-layer="138" from-port="0" to-layer="139" to-port="4" />
					<edge from-layer="139" from-port="5" to-layer="140" to-port="1" />
					<edge from-layer="140" from-port="2" to-layer="142" to-port="0" />
					<edge from-layer="141" from-port="0" to-layer="142" to-port="1" />
					<edge from-layer="142" from-port="2" to-layer="143" to-port="1" />
					<edge from-layer="143" from-port="2" to-layer="146" to-port="0" />
					<edge from-layer="143" from-port="2" to-layer="148" to-port="0" />
					<edge from-layer="144" from-port="0" to-layer="252" to-port="1" />
					<edge from-layer="144" from-port="0" to-layer="176" to-port="1" />
					<edge from-layer="144" from-port="0" to-layer="146" to-port="1" />
					<edge from-layer="145" from-port="0" to-layer="176" to-port="2" />
					<edge from-layer="145" from-port="0" to-layer="146" to-port="2" />
					<edge from-layer="145" from-port="0" to-layer="146" to-port="3" />
					<edge from-layer="145" from-port="0" to-layer="146" to-port="4" />
					<edge from-layer="145" from-port="0" to-layer="252" to-port="4" />
					<edge from-layer="145" from-port="0" to-layer="252" to-port="3" />
					<edge from-layer="145" from-port="0" to-layer="252" to-port="2" />
					<edge from-layer="145" from-port="0" to-layer="176" to-port="3" />
					<edge from-layer="145" from-port="0" to-layer="176" to-port="4" />
					<edge from-layer="146" from-port="5" to-layer="209" to-port="0" />
					<edge from-layer="147" from-port="0" to-layer="148" to-port="1" />
					<edge from-layer="148" from-port="2" to-layer="150" to-port="0" />
					<edge from-layer="149" from-port="0" to-layer="150" to-port="1" />
					<edge from-layer="150" from-port="2" to-layer="152" to-port="0" />
					<edge from-layer="151" from-port="0" to-layer="152" to-port="1" />
					<edge from-layer="152" from-port="2" to-layer="157" to-port="0" />
					<edge from-layer="153" from-port="0" to-layer="157" to-port="1" />
					<edge from-layer="154" from-port="0" to-layer="157" to-port="2" />
					<edge from-layer="155" from-port="0" to-layer="157" to-port="3" />
					<edge from-layer="156" from-port="0" to-layer="157" to-port="4" />
					<edge from-layer="157" from-port="5" to-layer="165" to-port="0" />
					<edge from-layer="158" from-port="0" to-layer="159" to-port="0" />
					<edge from-layer="159" from-port="1" to-layer="164" to-port="0" />
					<edge from-layer="160" from-port="0" to-layer="164" to-port="1" />
					<edge from-layer="161" from-port="0" to-layer="164" to-port="2" />
					<edge from-layer="162" from-port="0" to-layer="164" to-port="3" />
					<edge from-layer="163" from-port="0" to-layer="164" to-port="4" />
					<edge from-layer="164" from-port="5" to-layer="165" to-port="1" />
					<edge from-layer="165" from-port="2" to-layer="167" to-port="0" />
					<edge from-layer="166" from-port="0" to-layer="167" to-port="1" />
					<edge from-layer="167" from-port="2" to-layer="175" to-port="0" />
					<edge from-layer="168" from-port="2" to-layer="169" to-port="0" />
					<edge from-layer="169" from-port="1" to-layer="170" to-port="1" />
					<edge from-layer="170" from-port="2" to-layer="172" to-port="0" />
					<edge from-layer="171" from-port="0" to-layer="172" to-port="1" />
					<edge from-layer="172" from-port="2" to-layer="174" to-port="0" />
					<edge from-layer="173" from-port="0" to-layer="174" to-port="1" />
					<edge from-layer="174" from-port="2" to-layer="175" to-port="2" />
					<edge from-layer="175" from-port="4" to-layer="180" to-port="0" />
					<edge from-layer="175" from-port="5" to-layer="184" to-port="0" />
					<edge from-layer="175" from-port="3" to-layer="176" to-port="0" />
					<edge from-layer="176" from-port="5" to-layer="178" to-port="0" />
					<edge from-layer="177" from-port="0" to-layer="178" to-port="1" />
					<edge from-layer="178" from-port="2" to-layer="187" to-port="0" />
					<edge from-layer="179" from-port="0" to-layer="180" to-port="1" />
					<edge from-layer="180" from-port="2" to-layer="182" to-port="0" />
					<edge from-layer="181" from-port="0" to-layer="182" to-port="1" />
					<edge from-layer="182" from-port="2" to-layer="187" to-port="1" />
					<edge from-layer="183" from-port="0" to-layer="184" to-port="1" />
					<edge from-layer="184" from-port="2" to-layer="186" to-port="0" />
					<edge from-layer="185" from-port="0" to-layer="186" to-port="1" />
					<edge from-layer="186" from-port="2" to-layer="187" to-port="2" />
					<edge from-layer="187" from-port="3" to-layer="189" to-port="0" />
					<edge from-layer="188" from-port="0" to-layer="189" to-port="1" />
					<edge from-layer="189" from-port="2" to-layer="191" to-port="0" />
					<edge from-layer="190" from-port="0" to-layer="191" to-port="1" />
					<edge from-layer="191" from-port="2" to-layer="193" to-port="0" />
					<edge from-layer="192" from-port="0" to-layer="193" to-port="1" />
					<edge from-layer="193" from-port="2" to-layer="198" to-port="0" />
					<edge from-layer="194" from-port="0" to-layer="198" to-port="1" />
					<edge from-layer="195" from-port="0" to-layer="198" to-port="2" />
					<edge from-layer="196" from-port="0" to-layer="198" to-port="3" />
					<edge from-layer="197" from-port="0" to-layer="198" to-port="4" />
					<edge from-layer="198" from-port="5" to-layer="206" to-port="0" />
					<edge from-layer="199" from-port="0" to-layer="200" to-port="0" />
					<edge from-layer="200" from-port="1" to-layer="205" to-port="0" />
					<edge from-layer="201" from-port="0" to-layer="205" to-port="1" />
					<edge from-layer="202" from-port="0" to-layer="205" to-port="2" />
					<edge from-layer="203" from-port="0" to-layer="205" to-port="3" />
					<edge from-layer="204" from-port="0" to-layer="205" to-port="4" />
					<edge from-layer="205" from-port="5" to-layer="206" to-port="1" />
					<edge from-layer="206" from-port="2" to-layer="208" to-port="0" />
					<edge from-layer="207" from-port="0" to-layer="208" to-port="1" />
					<edge from-layer="208" from-port="2" to-layer="209" to-port="1" />
					<edge from-layer="209" from-port="2" to-layer="211" to-port="0" />
					<edge from-layer="209" from-port="2" to-layer="251" to-port="0" />
					<edge from-layer="210" from-port="0" to-layer="211" to-port="1" />
					<edge from-layer="211" from-port="2" to-layer="213" to-port="0" />
					<edge from-layer="212" from-port="0" to-layer="213" to-port="1" />
					<edge from-layer="213" from-port="2" to-layer="215" to-port="0" />
					<edge from-layer="214" from-port="0" to-layer="215" to-port="1" />
					<edge from-layer="215" from-port="2" to-layer="220" to-port="0" />
					<edge from-layer="216" from-port="0" to-layer="220" to-port="1" />
					<edge from-layer="217" from-port="0" to-layer="220" to-port="2" />
					<edge from-layer="218" from-port="0" to-layer="220" to-port="3" />
					<edge from-layer="219" from-port="0" to-layer="220" to-port="4" />
					<edge from-layer="220" from-port="5" to-layer="228" to-port="0" />
					<edge from-layer="221" from-port="0" to-layer="222" to-port="0" />
					<edge from-layer="222" from-port="1" to-layer="227" to-port="0" />
					<edge from-layer="223" from-port="0" to-layer="227" to-port="1" />
					<edge from-layer="224" from-port="0" to-layer="227" to-port="2" />
					<edge from-layer="225" from-port="0" to-layer="227" to-port="3" />
					<edge from-layer="226" from-port="0" to-layer="227" to-port="4" />
					<edge from-layer="227" from-port="5" to-layer="228" to-port="1" />
					<edge from-layer="228" from-port="2" to-layer="230" to-port="0" />
					<edge from-layer="229" from-port="0" to-layer="230" to-port="1" />
					<edge from-layer="230" from-port="2" to-layer="231" to-port="0" />
					<edge from-layer="231" from-port="1" to-layer="233" to-port="0" />
					<edge from-layer="232" from-port="0" to-layer="233" to-port="1" />
					<edge from-layer="233" from-port="2" to-layer="235" to-port="0" />
					<edge from-layer="234" from-port="0" to-layer="235" to-port="1" />
					<edge from-layer="235" from-port="2" to-layer="240" to-port="0" />
					<edge from-layer="236" from-port="0" to-layer="240" to-port="1" />
					<edge from-layer="237" from-port="0" to-layer="240" to-port="2" />
					<edge from-layer="238" from-port="0" to-layer="240" to-port="3" />
					<edge from-layer="239" from-port="0" to-layer="240" to-port="4" />
					<edge from-layer="240" from-port="5" to-layer="248" to-port="0" />
					<edge from-layer="241" from-port="0" to-layer="242" to-port="0" />
					<edge from-layer="242" from-port="1" to-layer="247" to-port="0" />
					<edge from-layer="243" from-port="0" to-layer="247" to-port="1" />
					<edge from-layer="244" from-port="0" to-layer="247" to-port="2" />
					<edge from-layer="245" from-port="0" to-layer="247" to-port="3" />
					<edge from-layer="246" from-port="0" to-layer="247" to-port="4" />
					<edge from-layer="247" from-port="5" to-layer="248" to-port="1" />
					<edge from-layer="248" from-port="2" to-layer="250" to-port="0" />
					<edge from-layer="249" from-port="0" to-layer="250" to-port="1" />
					<edge from-layer="250" from-port="2" to-layer="251" to-port="1" />
					<edge from-layer="251" from-port="2" to-layer="252" to-port="0" />
					<edge from-layer="252" from-port="5" to-layer="254" to-port="0" />
					<edge from-layer="253" from-port="0" to-layer="254" to-port="1" />
					<edge from-layer="254" from-port="2" to-layer="256" to-port="0" />
					<edge from-layer="255" from-port="0" to-layer="256" to-port="1" />
					<edge from-layer="256" from-port="2" to-layer="258" to-port="0" />
					<edge from-layer="257" from-port="0" to-layer="258" to-port="1" />
					<edge from-layer="258" from-port="2" to-layer="260" to-port="0" />
					<edge from-layer="259" from-port="0" to-layer="260" to-port="1" />
					<edge from-layer="260" from-port="2" to-layer="262" to-port="0" />
					<edge from-layer="261" from-port="0" to-layer="262" to-port="1" />
					<edge from-layer="262" from-port="2" to-layer="264" to-port="0" />
					<edge from-layer="263" from-port="0" to-layer="264" to-port="1" />
					<edge from-layer="264" from-port="2" to-layer="265" to-port="0" />
					<edge from-layer="264" from-port="2" to-layer="271" to-port="0" />
					<edge from-layer="265" from-port="1" to-layer="266" to-port="1" />
					<edge from-layer="265" from-port="1" to-layer="271" to-port="2" />
					<edge from-layer="266" from-port="2" to-layer="267" to-port="0" />
					<edge from-layer="267" from-port="1" to-layer="272" to-port="1" />
					<edge from-layer="268" from-port="0" to-layer="271" to-port="1" />
					<edge from-layer="269" from-port="0" to-layer="271" to-port="3" />
					<edge from-layer="270" from-port="0" to-layer="271" to-port="4" />
					<edge from-layer="271" from-port="5" to-layer="272" to-port="2" />
					<edge from-layer="272" from-port="4" to-layer="273" to-port="0" />
				</edges>
				<rt_info />
			</then_body>
			<else_body>
				<layers>
					<layer id="0" name="Parameter_90302" type="Parameter" version="opset1">
						<data shape="?,2" element_type="f32" />
						<output>
							<port id="0" precision="FP32" names="436">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</output>
					</layer>
					<layer id="1" name="Result_90303" type="Result" version="opset1" output_names="436">
						<input>
							<port id="0" precision="FP32">
								<dim>-1</dim>
								<dim>2</dim>
							</port>
						</input>
					</layer>
				</layers>
				<edges>
					<edge from-layer="0" from-port="0" to-layer="1" to-port="0" />
				</edges>
				<rt_info />
			</else_body>
		</layer>
		<layer id="415" name="Result_91714" type="Result" version="opset1" output_names="logits">
			<input>
				<port id="0" precision="FP32">
					<dim>-1</dim>
					<dim>2</dim>
				</port>
			</input>
		</layer>
	</layers>
	<edges>
		<edge from-layer="0" from-port="0" to-layer="2" to-port="0" />
		<edge from-layer="1" from-port="0" to-layer="33" to-port="0" />
		<edge from-layer="2" from-port="1" to-layer="4" to-port="0" />
		<edge from-layer="3" from-port="0" to-layer="4" to-port="1" />
		<edge from-layer="4" from-port="2" to-layer="6" to-port="0" />
		<edge from-layer="5" from-port="0" to-layer="6" to-port="1" />
		<edge from-layer="6" from-port="2" to-layer="8" to-port="0" />
		<edge from-layer="7" from-port="0" to-layer="8" to-port="1" />
		<edge from-layer="8" from-port="2" to-layer="13" to-port="0" />
		<edge from-layer="8" from-port="2" to-layer="414" to-port="1" />
		<edge from-layer="9" from-port="0" to-layer="13" to-port="1" />
		<edge from-layer="10" from-port="0" to-layer="13" to-port="2" />
		<edge from-layer="11" from-port="0" to-layer="13" to-port="3" />
		<edge from-layer="12" from-port="0" to-layer="13" to-port="4" />
		<edge from-layer="13" from-port="5" to-layer="16" to-port="0" />
		<edge from-layer="14" from-port="0" to-layer="16" to-port="1" />
		<edge from-layer="15" from-port="0" to-layer="16" to-port="2" />
		<edge from-layer="16" from-port="3" to-layer="18" to-port="0" />
		<edge from-layer="17" from-port="0" to-layer="18" to-port="1" />
		<edge from-layer="18" from-port="2" to-layer="20" to-port="0" />
		<edge from-layer="19" from-port="0" to-layer="20" to-port="1" />
		<edge from-layer="20" from-port="2" to-layer="22" to-port="0" />
		<edge from-layer="21" from-port="0" to-layer="22" to-port="1" />
		<edge from-layer="22" from-port="2" to-layer="24" to-port="0" />
		<edge from-layer="23" from-port="0" to-layer="24" to-port="1" />
		<edge from-layer="24" from-port="2" to-layer="25" to-port="0" />
		<edge from-layer="24" from-port="2" to-layer="35" to-port="0" />
		<edge from-layer="25" from-port="1" to-layer="28" to-port="0" />
		<edge from-layer="26" from-port="0" to-layer="28" to-port="1" />
		<edge from-layer="27" from-port="0" to-layer="28" to-port="2" />
		<edge from-layer="28" from-port="3" to-layer="29" to-port="0" />
		<edge from-layer="29" from-port="1" to-layer="32" to-port="0" />
		<edge from-layer="30" from-port="0" to-layer="32" to-port="1" />
		<edge from-layer="31" from-port="0" to-layer="32" to-port="2" />
		<edge from-layer="32" from-port="3" to-layer="33" to-port="1" />
		<edge from-layer="33" from-port="2" to-layer="36" to-port="0" />
		<edge from-layer="34" from-port="0" to-layer="35" to-port="1" />
		<edge from-layer="35" from-port="2" to-layer="36" to-port="1" />
		<edge from-layer="36" from-port="2" to-layer="109" to-port="0" />
		<edge from-layer="36" from-port="2" to-layer="38" to-port="0" />
		<edge from-layer="37" from-port="0" to-layer="38" to-port="1" />
		<edge from-layer="38" from-port="2" to-layer="40" to-port="0" />
		<edge from-layer="39" from-port="0" to-layer="40" to-port="1" />
		<edge from-layer="40" from-port="2" to-layer="42" to-port="0" />
		<edge from-layer="41" from-port="0" to-layer="42" to-port="1" />
		<edge from-layer="42" from-port="2" to-layer="47" to-port="0" />
		<edge from-layer="43" from-port="0" to-layer="47" to-port="1" />
		<edge from-layer="44" from-port="0" to-layer="47" to-port="2" />
		<edge from-layer="45" from-port="0" to-layer="47" to-port="3" />
		<edge from-layer="46" from-port="0" to-layer="47" to-port="4" />
		<edge from-layer="47" from-port="5" to-layer="55" to-port="0" />
		<edge from-layer="48" from-port="0" to-layer="49" to-port="0" />
		<edge from-layer="49" from-port="1" to-layer="54" to-port="0" />
		<edge from-layer="50" from-port="0" to-layer="54" to-port="1" />
		<edge from-layer="51" from-port="0" to-layer="54" to-port="2" />
		<edge from-layer="52" from-port="0" to-layer="54" to-port="3" />
		<edge from-layer="53" from-port="0" to-layer="54" to-port="4" />
		<edge from-layer="54" from-port="5" to-layer="55" to-port="1" />
		<edge from-layer="55" from-port="2" to-layer="57" to-port="0" />
		<edge from-layer="56" from-port="0" to-layer="57" to-port="1" />
		<edge from-layer="57" from-port="2" to-layer="72" to-port="0" />
		<edge from-layer="57" from-port="2" to-layer="59" to-port="0" />
		<edge from-layer="58" from-port="0" to-layer="61" to-port="1" />
		<edge from-layer="58" from-port="0" to-layer="288" to-port="1" />
		<edge from-layer="58" from-port="0" to-layer="278" to-port="1" />
		<edge from-layer="58" from-port="0" to-layer="72" to-port="1" />
		<edge from-layer="59" from-port="1" to-layer="61" to-port="0" />
		<edge from-layer="60" from-port="0" to-layer="65" to-port="1" />
		<edge from-layer="60" from-port="0" to-layer="61" to-port="2" />
		<edge from-layer="61" from-port="3" to-layer="63" to-port="0" />
		<edge from-layer="61" from-port="3" to-layer="64" to-port="0" />
		<edge from-layer="62" from-port="0" to-layer="63" to-port="1" />
		<edge from-layer="62" from-port="0" to-layer="64" to-port="1" />
		<edge from-layer="62" from-port="0" to-layer="280" to-port="1" />
		<edge from-layer="62" from-port="0" to-layer="279" to-port="1" />
		<edge from-layer="63" from-port="2" to-layer="67" to-port="0" />
		<edge from-layer="64" from-port="2" to-layer="65" to-port="0" />
		<edge from-layer="65" from-port="2" to-layer="66" to-port="0" />
		<edge from-layer="66" from-port="1" to-layer="67" to-port="1" />
		<edge from-layer="67" from-port="2" to-layer="69" to-port="0" />
		<edge from-layer="68" from-port="0" to-layer="69" to-port="1" />
		<edge from-layer="69" from-port="2" to-layer="71" to-port="0" />
		<edge from-layer="70" from-port="0" to-layer="71" to-port="1" />
		<edge from-layer="71" from-port="2" to-layer="72" to-port="2" />
		<edge from-layer="72" from-port="3" to-layer="74" to-port="0" />
		<edge from-layer="72" from-port="3" to-layer="131" to-port="0" />
		<edge from-layer="72" from-port="4" to-layer="181" to-port="0" />
		<edge from-layer="72" from-port="4" to-layer="78" to-port="0" />
		<edge from-layer="72" from-port="5" to-layer="82" to-port="0" />
		<edge from-layer="73" from-port="0" to-layer="74" to-port="1" />
		<edge from-layer="74" from-port="2" to-layer="76" to-port="0" />
		<edge from-layer="75" from-port="0" to-layer="76" to-port="1" />
		<edge from-layer="76" from-port="2" to-layer="85" to-port="0" />
		<edge from-layer="77" from-port="0" to-layer="78" to-port="1" />
		<edge from-layer="78" from-port="2" to-layer="80" to-port="0" />
		<edge from-layer="79" from-port="0" to-layer="80" to-port="1" />
		<edge from-layer="80" from-port="2" to-layer="85" to-port="1" />
		<edge from-layer="80" from-port="2" to-layer="134" to-port="1" />
		<edge from-layer="80" from-port="2" to-layer="135" to-port="0" />
		<edge from-layer="80" from-port="2" to-layer="116" to-port="0" />
		<edge from-layer="81" from-port="0" to-layer="82" to-port="1" />
		<edge from-layer="82" from-port="2" to-layer="84" to-port="0" />
		<edge from-layer="83" from-port="0" to-layer="84" to-port="1" />
		<edge from-layer="84" from-port="2" to-layer="85" to-port="2" />
		<edge from-layer="85" from-port="3" to-layer="87" to-port="0" />
		<edge from-layer="86" from-port="0" to-layer="87" to-port="1" />
		<edge from-layer="87" from-port="2" to-layer="89" to-port="0" />
		<edge from-layer="88" from-port="0" to-layer="89" to-port="1" />
		<edge from-layer="89" from-port="2" to-layer="91" to-port="0" />
		<edge from-layer="90" from-port="0" to-layer="91" to-port="1" />
		<edge from-layer="91" from-port="2" to-layer="93" to-port="0" />
		<edge from-layer="92" from-port="0" to-layer="93" to-port="1" />
		<edge from-layer="93" from-port="2" to-layer="98" to-port="0" />
		<edge from-layer="94" from-port="0" to-layer="98" to-port="1" />
		<edge from-layer="95" from-port="0" to-layer="98" to-port="2" />
		<edge from-layer="96" from-port="0" to-layer="98" to-port="3" />
		<edge from-layer="97" from-port="0" to-layer="98" to-port="4" />
		<edge from-layer="98" from-port="5" to-layer="106" to-port="0" />
		<edge from-layer="99" from-port="0" to-layer="100" to-port="0" />
		<edge from-layer="100" from-port="1" to-layer="105" to-port="0" />
		<edge from-layer="101" from-port="0" to-layer="105" to-port="1" />
		<edge from-layer="102" from-port="0" to-layer="105" to-port="2" />
		<edge from-layer="103" from-port="0" to-layer="105" to-port="3" />
		<edge from-layer="104" from-port="0" to-layer="105" to-port="4" />
		<edge from-layer="105" from-port="5" to-layer="106" to-port="1" />
		<edge from-layer="106" from-port="2" to-layer="108" to-port="0" />
		<edge from-layer="107" from-port="0" to-layer="108" to-port="1" />
		<edge from-layer="108" from-port="2" to-layer="109" to-port="1" />
		<edge from-layer="109" from-port="2" to-layer="205" to-port="0" />
		<edge from-layer="109" from-port="2" to-layer="114" to-port="0" />
		<edge from-layer="110" from-port="0" to-layer="114" to-port="1" />
		<edge from-layer="111" from-port="0" to-layer="114" to-port="2" />
		<edge from-layer="112" from-port="0" to-layer="114" to-port="3" />
		<edge from-layer="113" from-port="0" to-layer="114" to-port="4" />
		<edge from-layer="114" from-port="5" to-layer="207" to-port="0" />
		<edge from-layer="115" from-port="0" to-layer="116" to-port="1" />
		<edge from-layer="116" from-port="2" to-layer="121" to-port="0" />
		<edge from-layer="117" from-port="0" to-layer="121" to-port="1" />
		<edge from-layer="118" from-port="0" to-layer="121" to-port="2" />
		<edge from-layer="119" from-port="0" to-layer="121" to-port="3" />
		<edge from-layer="120" from-port="0" to-layer="121" to-port="4" />
		<edge from-layer="121" from-port="5" to-layer="126" to-port="0" />
		<edge from-layer="121" from-port="5" to-layer="123" to-port="0" />
		<edge from-layer="122" from-port="0" to-layer="123" to-port="1" />
		<edge from-layer="123" from-port="2" to-layer="125" to-port="0" />
		<edge from-layer="124" from-port="0" to-layer="125" to-port="1" />
		<edge from-layer="125" from-port="2" to-layer="126" to-port="1" />
		<edge from-layer="126" from-port="2" to-layer="171" to-port="0" />
		<edge from-layer="126" from-port="2" to-layer="170" to-port="0" />
		<edge from-layer="126" from-port="2" to-layer="157" to-port="1" />
		<edge from-layer="126" from-port="2" to-layer="157" to-port="0" />
		<edge from-layer="127" from-port="0" to-layer="131" to-port="1" />
		<edge from-layer="128" from-port="0" to-layer="131" to-port="2" />
		<edge from-layer="129" from-port="0" to-layer="131" to-port="3" />
		<edge from-layer="130" from-port="0" to-layer="131" to-port="4" />
		<edge from-layer="131" from-port="5" to-layer="133" to-port="0" />
		<edge from-layer="132" from-port="0" to-layer="133" to-port="1" />
		<edge from-layer="133" from-port="2" to-layer="134" to-port="0" />
		<edge from-layer="134" from-port="2" to-layer="142" to-port="0" />
		<edge from-layer="135" from-port="1" to-layer="138" to-port="0" />
		<edge from-layer="136" from-port="0" to-layer="138" to-port="1" />
		<edge from-layer="137" from-port="0" to-layer="138" to-port="2" />
		<edge from-layer="138" from-port="3" to-layer="139" to-port="0" />
		<edge from-layer="139" from-port="1" to-layer="141" to-port="0" />
		<edge from-layer="140" from-port="0" to-layer="141" to-port="1" />
		<edge from-layer="141" from-port="2" to-layer="142" to-port="1" />
		<edge from-layer="142" from-port="2" to-layer="143" to-port="0" />
		<edge from-layer="143" from-port="1" to-layer="145" to-port="0" />
		<edge from-layer="144" from-port="0" to-layer="145" to-port="1" />
		<edge from-layer="145" from-port="2" to-layer="150" to-port="0" />
		<edge from-layer="146" from-port="0" to-layer="150" to-port="1" />
		<edge from-layer="147" from-port="0" to-layer="150" to-port="2" />
		<edge from-layer="148" from-port="0" to-layer="150" to-port="3" />
		<edge from-layer="149" from-port="0" to-layer="150" to-port="4" />
		<edge from-layer="150" from-port="5" to-layer="155" to-port="0" />
		<edge from-layer="150" from-port="5" to-layer="153" to-port="0" />
		<edge from-layer="150" from-port="5" to-layer="163" to-port="0" />
		<edge from-layer="151" from-port="0" to-layer="162" to-port="0" />
		<edge from-layer="152" from-port="0" to-layer="398" to-port="2" />
		<edge from-layer="152" from-port="0" to-layer="176" to-port="1" />
		<edge from-layer="152" from-port="0" to-layer="311" to-port="1" />
		<edge from-layer="152" from-port="0" to-layer="399" to-port="1" />
		<edge from-layer="152" from-port="0" to-layer="399" to-port="2" />
		<edge from-layer="152" from-port="0" to-layer="413" to-port="2" />
		<edge from-layer="152" from-port="0" to-layer="188" to-port="1" />
		<edge from-layer="152" from-port="0" to-layer="153" to-port="1" />
		<edge from-layer="153" from-port="2" to-layer="156" to-port="0" />
		<edge from-layer="154" from-port="0" to-layer="312" to-port="1" />
		<edge from-layer="154" from-port="0" to-layer="396" to-port="1" />
		<edge from-layer="154" from-port="0" to-layer="199" to-port="1" />
		<edge from-layer="154" from-port="0" to-layer="155" to-port="1" />
		<edge from-layer="154" from-port="0" to-layer="166" to-port="1" />
		<edge from-layer="155" from-port="2" to-layer="156" to-port="1" />
		<edge from-layer="156" from-port="2" to-layer="159" to-port="0" />
		<edge from-layer="157" from-port="2" to-layer="159" to-port="1" />
		<edge from-layer="158" from-port="0" to-layer="159" to-port="2" />
		<edge from-layer="159" from-port="3" to-layer="161" to-port="0" />
		<edge from-layer="160" from-port="0" to-layer="161" to-port="1" />
		<edge from-layer="161" from-port="2" to-layer="162" to-port="1" />
		<edge from-layer="162" from-port="2" to-layer="163" to-port="1" />
		<edge from-layer="163" from-port="2" to-layer="165" to-port="0" />
		<edge from-layer="164" from-port="0" to-layer="165" to-port="1" />
		<edge from-layer="165" from-port="3" to-layer="166" to-port="0" />
		<edge from-layer="166" from-port="2" to-layer="168" to-port="0" />
		<edge from-layer="167" from-port="0" to-layer="168" to-port="1" />
		<edge from-layer="168" from-port="2" to-layer="169" to-port="0" />
		<edge from-layer="169" from-port="1" to-layer="170" to-port="1" />
		<edge from-layer="170" from-port="2" to-layer="171" to-port="1" />
		<edge from-layer="171" from-port="2" to-layer="173" to-port="0" />
		<edge from-layer="172" from-port="0" to-layer="173" to-port="1" />
		<edge from-layer="173" from-port="3" to-layer="175" to-port="0" />
		<edge from-layer="174" from-port="0" to-layer="175" to-port="1" />
		<edge from-layer="175" from-port="2" to-layer="176" to-port="0" />
		<edge from-layer="176" from-port="2" to-layer="178" to-port="0" />
		<edge from-layer="177" from-port="0" to-layer="178" to-port="1" />
		<edge from-layer="178" from-port="2" to-layer="179" to-port="0" />
		<edge from-layer="179" from-port="1" to-layer="194" to-port="0" />
		<edge from-layer="180" from-port="0" to-layer="187" to-port="0" />
		<edge from-layer="181" from-port="1" to-layer="186" to-port="0" />
		<edge from-layer="182" from-port="0" to-layer="186" to-port="1" />
		<edge from-layer="183" from-port="0" to-layer="186" to-port="2" />
		<edge from-layer="184" from-port="0" to-layer="186" to-port="3" />
		<edge from-layer="185" from-port="0" to-layer="186" to-port="4" />
		<edge from-layer="186" from-port="5" to-layer="187" to-port="1" />
		<edge from-layer="187" from-port="2" to-layer="188" to-port="0" />
		<edge from-layer="187" from-port="2" to-layer="308" to-port="0" />
		<edge from-layer="188" from-port="2" to-layer="193" to-port="0" />
		<edge from-layer="189" from-port="0" to-layer="193" to-port="1" />
		<edge from-layer="190" from-port="0" to-layer="193" to-port="2" />
		<edge from-layer="191" from-port="0" to-layer="193" to-port="3" />
		<edge from-layer="192" from-port="0" to-layer="193" to-port="4" />
		<edge from-layer="193" from-port="5" to-layer="194" to-port="1" />
		<edge from-layer="194" from-port="2" to-layer="200" to-port="0" />
		<edge from-layer="194" from-port="2" to-layer="196" to-port="0" />
		<edge from-layer="195" from-port="0" to-layer="196" to-port="1" />
		<edge from-layer="196" from-port="2" to-layer="198" to-port="0" />
		<edge from-layer="197" from-port="0" to-layer="198" to-port="1" />
		<edge from-layer="198" from-port="2" to-layer="199" to-port="0" />
		<edge from-layer="198" from-port="2" to-layer="309" to-port="1" />
		<edge from-layer="199" from-port="2" to-layer="200" to-port="1" />
		<edge from-layer="200" from-port="2" to-layer="206" to-port="0" />
		<edge from-layer="201" from-port="0" to-layer="205" to-port="1" />
		<edge from-layer="202" from-port="0" to-layer="205" to-port="2" />
		<edge from-layer="203" from-port="0" to-layer="205" to-port="3" />
		<edge from-layer="204" from-port="0" to-layer="205" to-port="4" />
		<edge from-layer="205" from-port="5" to-layer="206" to-port="1" />
		<edge from-layer="206" from-port="2" to-layer="207" to-port="1" />
		<edge from-layer="207" from-port="2" to-layer="209" to-port="0" />
		<edge from-layer="207" from-port="2" to-layer="249" to-port="0" />
		<edge from-layer="208" from-port="0" to-layer="209" to-port="1" />
		<edge from-layer="209" from-port="2" to-layer="211" to-port="0" />
		<edge from-layer="210" from-port="0" to-layer="211" to-port="1" />
		<edge from-layer="211" from-port="2" to-layer="213" to-port="0" />
		<edge from-layer="212" from-port="0" to-layer="213" to-port="1" />
		<edge from-layer="213" from-port="2" to-layer="218" to-port="0" />
		<edge from-layer="214" from-port="0" to-layer="218" to-port="1" />
		<edge from-layer="215" from-port="0" to-layer="218" to-port="2" />
		<edge from-layer="216" from-port="0" to-layer="218" to-port="3" />
		<edge from-layer="217" from-port="0" to-layer="218" to-port="4" />
		<edge from-layer="218" from-port="5" to-layer="226" to-port="0" />
		<edge from-layer="219" from-port="0" to-layer="220" to-port="0" />
		<edge from-layer="220" from-port="1" to-layer="225" to-port="0" />
		<edge from-layer="221" from-port="0" to-layer="225" to-port="1" />
		<edge from-layer="222" from-port="0" to-layer="225" to-port="2" />
		<edge from-layer="223" from-port="0" to-layer="225" to-port="3" />
		<edge from-layer="224" from-port="0" to-layer="225" to-port="4" />
		<edge from-layer="225" from-port="5" to-layer="226" to-port="1" />
		<edge from-layer="226" from-port="2" to-layer="228" to-port="0" />
		<edge from-layer="227" from-port="0" to-layer="228" to-port="1" />
		<edge from-layer="228" from-port="2" to-layer="229" to-port="0" />
		<edge from-layer="229" from-port="1" to-layer="231" to-port="0" />
		<edge from-layer="230" from-port="0" to-layer="231" to-port="1" />
		<edge from-layer="231" from-port="2" to-layer="233" to-port="0" />
		<edge from-layer="232" from-port="0" to-layer="233" to-port="1" />
		<edge from-layer="233" from-port="2" to-layer="238" to-port="0" />
		<edge from-layer="234" from-port="0" to-layer="238" to-port="1" />
		<edge from-layer="235" from-port="0" to-layer="238" to-port="2" />
		<edge from-layer="236" from-port="0" to-layer="238" to-port="3" />
		<edge from-layer="237" from-port="0" to-layer="238" to-port="4" />
		<edge from-layer="238" from-port="5" to-layer="246" to-port="0" />
		<edge from-layer="239" from-port="0" to-layer="240" to-port="0" />
		<edge from-layer="240" from-port="1" to-layer="245" to-port="0" />
		<edge from-layer="241" from-port="0" to-layer="245" to-port="1" />
		<edge from-layer="242" from-port="0" to-layer="245" to-port="2" />
		<edge from-layer="243" from-port="0" to-layer="245" to-port="3" />
		<edge from-layer="244" from-port="0" to-layer="245" to-port="4" />
		<edge from-layer="245" from-port="5" to-layer="246" to-port="1" />
		<edge from-layer="246" from-port="2" to-layer="248" to-port="0" />
		<edge from-layer="247" from-port="0" to-layer="248" to-port="1" />
		<edge from-layer="248" from-port="2" to-layer="249" to-port="1" />
		<edge from-layer="249" from-port="2" to-layer="256" to-port="0" />
		<edge from-layer="249" from-port="2" to-layer="254" to-port="0" />
		<edge from-layer="250" from-port="0" to-layer="254" to-port="1" />
		<edge from-layer="251" from-port="0" to-layer="254" to-port="2" />
		<edge from-layer="252" from-port="0" to-layer="254" to-port="3" />
		<edge from-layer="253" from-port="0" to-layer="254" to-port="4" />
		<edge from-layer="254" from-port="5" to-layer="335" to-port="0" />
		<edge from-layer="255" from-port="0" to-layer="256" to-port="1" />
		<edge from-layer="256" from-port="2" to-layer="258" to-port="0" />
		<edge from-layer="257" from-port="0" to-layer="258" to-port="1" />
		<edge from-layer="258" from-port="2" to-layer="260" to-port="0" />
		<edge from-layer="259" from-port="0" to-layer="260" to-port="1" />
		<edge from-layer="260" from-port="2" to-layer="265" to-port="0" />
		<edge from-layer="261" from-port="0" to-layer="265" to-port="1" />
		<edge from-layer="262" from-port="0" to-layer="265" to-port="2" />
		<edge from-layer="263" from-port="0" to-layer="265" to-port="3" />
		<edge from-layer="264" from-port="0" to-layer="265" to-port="4" />
		<edge from-layer="265" from-port="5" to-layer="273" to-port="0" />
		<edge from-layer="266" from-port="0" to-layer="267" to-port="0" />
		<edge from-layer="267" from-port="1" to-layer="272" to-port="0" />
		<edge from-layer="268" from-port="0" to-layer="272" to-port="1" />
		<edge from-layer="269" from-port="0" to-layer="272" to-port="2" />
		<edge from-layer="270" from-port="0" to-layer="272" to-port="3" />
		<edge from-layer="271" from-port="0" to-layer="272" to-port="4" />
		<edge from-layer="272" from-port="5" to-layer="273" to-port="1" />
		<edge from-layer="273" from-port="2" to-layer="275" to-port="0" />
		<edge from-layer="274" from-port="0" to-layer="275" to-port="1" />
		<edge from-layer="275" from-port="2" to-layer="276" to-port="0" />
		<edge from-layer="275" from-port="2" to-layer="288" to-port="0" />
		<edge from-layer="276" from-port="1" to-layer="278" to-port="0" />
		<edge from-layer="277" from-port="0" to-layer="281" to-port="1" />
		<edge from-layer="277" from-port="0" to-layer="278" to-port="2" />
		<edge from-layer="278" from-port="3" to-layer="279" to-port="0" />
		<edge from-layer="278" from-port="3" to-layer="280" to-port="0" />
		<edge from-layer="279" from-port="2" to-layer="283" to-port="0" />
		<edge from-layer="280" from-port="2" to-layer="281" to-port="0" />
		<edge from-layer="281" from-port="2" to-layer="282" to-port="0" />
		<edge from-layer="282" from-port="1" to-layer="283" to-port="1" />
		<edge from-layer="283" from-port="2" to-layer="285" to-port="0" />
		<edge from-layer="284" from-port="0" to-layer="285" to-port="1" />
		<edge from-layer="285" from-port="2" to-layer="287" to-port="0" />
		<edge from-layer="286" from-port="0" to-layer="287" to-port="1" />
		<edge from-layer="287" from-port="2" to-layer="288" to-port="2" />
		<edge from-layer="288" from-port="4" to-layer="297" to-port="0" />
		<edge from-layer="288" from-port="5" to-layer="301" to-port="0" />
		<edge from-layer="288" from-port="3" to-layer="293" to-port="0" />
		<edge from-layer="289" from-port="0" to-layer="293" to-port="1" />
		<edge from-layer="290" from-port="0" to-layer="293" to-port="2" />
		<edge from-layer="291" from-port="0" to-layer="293" to-port="3" />
		<edge from-layer="292" from-port="0" to-layer="293" to-port="4" />
		<edge from-layer="293" from-port="5" to-layer="295" to-port="0" />
		<edge from-layer="294" from-port="0" to-layer="295" to-port="1" />
		<edge from-layer="295" from-port="2" to-layer="313" to-port="0" />
		<edge from-layer="296" from-port="0" to-layer="297" to-port="1" />
		<edge from-layer="297" from-port="2" to-layer="299" to-port="0" />
		<edge from-layer="298" from-port="0" to-layer="299" to-port="1" />
		<edge from-layer="299" from-port="2" to-layer="313" to-port="1" />
		<edge from-layer="300" from-port="0" to-layer="301" to-port="1" />
		<edge from-layer="301" from-port="2" to-layer="303" to-port="0" />
		<edge from-layer="302" from-port="0" to-layer="303" to-port="1" />
		<edge from-layer="303" from-port="2" to-layer="313" to-port="2" />
		<edge from-layer="304" from-port="0" to-layer="308" to-port="1" />
		<edge from-layer="305" from-port="0" to-layer="308" to-port="2" />
		<edge from-layer="306" from-port="0" to-layer="308" to-port="3" />
		<edge from-layer="307" from-port="0" to-layer="308" to-port="4" />
		<edge from-layer="308" from-port="5" to-layer="309" to-port="0" />
		<edge from-layer="309" from-port="2" to-layer="310" to-port="0" />
		<edge from-layer="310" from-port="1" to-layer="311" to-port="0" />
		<edge from-layer="311" from-port="2" to-layer="312" to-port="0" />
		<edge from-layer="312" from-port="2" to-layer="313" to-port="3" />
		<edge from-layer="313" from-port="4" to-layer="315" to-port="0" />
		<edge from-layer="314" from-port="0" to-layer="315" to-port="1" />
		<edge from-layer="315" from-port="2" to-layer="317" to-port="0" />
		<edge from-layer="316" from-port="0" to-layer="317" to-port="1" />
		<edge from-layer="317" from-port="2" to-layer="319" to-port="0" />
		<edge from-layer="318" from-port="0" to-layer="319" to-port="1" />
		<edge from-layer="319" from-port="2" to-layer="324" to-port="0" />
		<edge from-layer="320" from-port="0" to-layer="324" to-port="1" />
		<edge from-layer="321" from-port="0" to-layer="324" to-port="2" />
		<edge from-layer="322" from-port="0" to-layer="324" to-port="3" />
		<edge from-layer="323" from-port="0" to-layer="324" to-port="4" />
		<edge from-layer="324" from-port="5" to-layer="332" to-port="0" />
		<edge from-layer="325" from-port="0" to-layer="326" to-port="0" />
		<edge from-layer="326" from-port="1" to-layer="331" to-port="0" />
		<edge from-layer="327" from-port="0" to-layer="331" to-port="1" />
		<edge from-layer="328" from-port="0" to-layer="331" to-port="2" />
		<edge from-layer="329" from-port="0" to-layer="331" to-port="3" />
		<edge from-layer="330" from-port="0" to-layer="331" to-port="4" />
		<edge from-layer="331" from-port="5" to-layer="332" to-port="1" />
		<edge from-layer="332" from-port="2" to-layer="334" to-port="0" />
		<edge from-layer="333" from-port="0" to-layer="334" to-port="1" />
		<edge from-layer="334" from-port="2" to-layer="335" to-port="1" />
		<edge from-layer="335" from-port="2" to-layer="377" to-port="0" />
		<edge from-layer="335" from-port="2" to-layer="337" to-port="0" />
		<edge from-layer="336" from-port="0" to-layer="337" to-port="1" />
		<edge from-layer="337" from-port="2" to-layer="339" to-port="0" />
		<edge from-layer="338" from-port="0" to-layer="339" to-port="1" />
		<edge from-layer="339" from-port="2" to-layer="341" to-port="0" />
		<edge from-layer="340" from-port="0" to-layer="341" to-port="1" />
		<edge from-layer="341" from-port="2" to-layer="346" to-port="0" />
		<edge from-layer="342" from-port="0" to-layer="346" to-port="1" />
		<edge from-layer="343" from-port="0" to-layer="346" to-port="2" />
		<edge from-layer="344" from-port="0" to-layer="346" to-port="3" />
		<edge from-layer="345" from-port="0" to-layer="346" to-port="4" />
		<edge from-layer="346" from-port="5" to-layer="354" to-port="0" />
		<edge from-layer="347" from-port="0" to-layer="348" to-port="0" />
		<edge from-layer="348" from-port="1" to-layer="353" to-port="0" />
		<edge from-layer="349" from-port="0" to-layer="353" to-port="1" />
		<edge from-layer="350" from-port="0" to-layer="353" to-port="2" />
		<edge from-layer="351" from-port="0" to-layer="353" to-port="3" />
		<edge from-layer="352" from-port="0" to-layer="353" to-port="4" />
		<edge from-layer="353" from-port="5" to-layer="354" to-port="1" />
		<edge from-layer="354" from-port="2" to-layer="356" to-port="0" />
		<edge from-layer="355" from-port="0" to-layer="356" to-port="1" />
		<edge from-layer="356" from-port="2" to-layer="357" to-port="0" />
		<edge from-layer="357" from-port="1" to-layer="359" to-port="0" />
		<edge from-layer="358" from-port="0" to-layer="359" to-port="1" />
		<edge from-layer="359" from-port="2" to-layer="361" to-port="0" />
		<edge from-layer="360" from-port="0" to-layer="361" to-port="1" />
		<edge from-layer="361" from-port="2" to-layer="366" to-port="0" />
		<edge from-layer="362" from-port="0" to-layer="366" to-port="1" />
		<edge from-layer="363" from-port="0" to-layer="366" to-port="2" />
		<edge from-layer="364" from-port="0" to-layer="366" to-port="3" />
		<edge from-layer="365" from-port="0" to-layer="366" to-port="4" />
		<edge from-layer="366" from-port="5" to-layer="374" to-port="0" />
		<edge from-layer="367" from-port="0" to-layer="368" to-port="0" />
		<edge from-layer="368" from-port="1" to-layer="373" to-port="0" />
		<edge from-layer="369" from-port="0" to-layer="373" to-port="1" />
		<edge from-layer="370" from-port="0" to-layer="373" to-port="2" />
		<edge from-layer="371" from-port="0" to-layer="373" to-port="3" />
		<edge from-layer="372" from-port="0" to-layer="373" to-port="4" />
		<edge from-layer="373" from-port="5" to-layer="374" to-port="1" />
		<edge from-layer="374" from-port="2" to-layer="376" to-port="0" />
		<edge from-layer="375" from-port="0" to-layer="376" to-port="1" />
		<edge from-layer="376" from-port="2" to-layer="377" to-port="1" />
		<edge from-layer="377" from-port="2" to-layer="382" to-port="0" />
		<edge from-layer="378" from-port="0" to-layer="382" to-port="1" />
		<edge from-layer="379" from-port="0" to-layer="382" to-port="2" />
		<edge from-layer="380" from-port="0" to-layer="382" to-port="3" />
		<edge from-layer="381" from-port="0" to-layer="382" to-port="4" />
		<edge from-layer="382" from-port="5" to-layer="384" to-port="0" />
		<edge from-layer="383" from-port="0" to-layer="384" to-port="1" />
		<edge from-layer="384" from-port="2" to-layer="386" to-port="0" />
		<edge from-layer="385" from-port="0" to-layer="386" to-port="1" />
		<edge from-layer="386" from-port="2" to-layer="388" to-port="0" />
		<edge from-layer="387" from-port="0" to-layer="388" to-port="1" />
		<edge from-layer="388" from-port="2" to-layer="390" to-port="0" />
		<edge from-layer="389" from-port="0" to-layer="390" to-port="1" />
		<edge from-layer="390" from-port="2" to-layer="392" to-port="0" />
		<edge from-layer="391" from-port="0" to-layer="392" to-port="1" />
		<edge from-layer="392" from-port="2" to-layer="394" to-port="0" />
		<edge from-layer="393" from-port="0" to-layer="394" to-port="1" />
		<edge from-layer="394" from-port="2" to-layer="395" to-port="0" />
		<edge from-layer="394" from-port="2" to-layer="414" to-port="2" />
		<edge from-layer="395" from-port="1" to-layer="396" to-port="0" />
		<edge from-layer="396" from-port="2" to-layer="398" to-port="0" />
		<edge from-layer="396" from-port="2" to-layer="399" to-port="0" />
		<edge from-layer="397" from-port="0" to-layer="398" to-port="1" />
		<edge from-layer="397" from-port="0" to-layer="413" to-port="1" />
		<edge from-layer="397" from-port="0" to-layer="412" to-port="1" />
		<edge from-layer="398" from-port="3" to-layer="400" to-port="0" />
		<edge from-layer="399" from-port="3" to-layer="400" to-port="1" />
		<edge from-layer="400" from-port="2" to-layer="402" to-port="0" />
		<edge from-layer="401" from-port="0" to-layer="402" to-port="1" />
		<edge from-layer="402" from-port="2" to-layer="403" to-port="0" />
		<edge from-layer="403" from-port="1" to-layer="405" to-port="0" />
		<edge from-layer="404" from-port="0" to-layer="405" to-port="1" />
		<edge from-layer="405" from-port="2" to-layer="413" to-port="0" />
		<edge from-layer="405" from-port="2" to-layer="406" to-port="0" />
		<edge from-layer="406" from-port="1" to-layer="409" to-port="0" />
		<edge from-layer="407" from-port="0" to-layer="409" to-port="1" />
		<edge from-layer="408" from-port="0" to-layer="409" to-port="2" />
		<edge from-layer="409" from-port="3" to-layer="411" to-port="0" />
		<edge from-layer="410" from-port="0" to-layer="411" to-port="1" />
		<edge from-layer="411" from-port="2" to-layer="412" to-port="0" />
		<edge from-layer="412" from-port="2" to-layer="414" to-port="0" />
		<edge from-layer="413" from-port="3" to-layer="414" to-port="3" />
		<edge from-layer="414" from-port="4" to-layer="415" to-port="0" />
	</edges>
	<rt_info>
		<info name="OpenVINO Runtime" value="2026.5.1-23908-ab249a03430-releases/2026/5.1" />
		<Runtime_version value="2026.5.1-23908-ab249a03430-releases/2026/5.1" />
		<conversion_parameters>
			<framework value="pytorch" />
			<is_python_object value="True" />
		</conversion_parameters>
		<vitrail>
			<head value="{&quot;kind&quot;: &quot;classifier&quot;, &quot;multi_label&quot;: false}" />
			<labels value="[&quot;a&quot;, &quot;b&quot;]" />
			<preprocess value="{&quot;kind&quot;: &quot;preprocess&quot;, &quot;size&quot;: [16, 16], &quot;fit&quot;: &quot;squash&quot;, &quot;crop_fraction&quot;: 1.0, &quot;crop_offset&quot;: &quot;round&quot;, &quot;filter&quot;: &quot;bicubic&quot;, &quot;mean&quot;: [0.485, 0.456, 0.406], &quot;std&quot;: [0.229, 0.224, 0.225]}" />
			<task value="&quot;classify&quot;" />
			<version value="&quot;0.1.0&quot;" />
		</vitrail>
	</rt_info>
</net>
