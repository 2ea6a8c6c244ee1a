# Written by `ojudge generate`. Answers of your own go in the problem file.
format: 1
answers:
- test: n1-r1-c1
  input: 8b1600b2188717f16b5acf377e98e27e
  output: |
    1
- test: n2-r1-c1
  input: bb6e3b8ec5ef0099c860d636987efc8d
  output: |
    none
- test: n2-r1-c2
  input: 6f00b27e27dbadb2cb75cd10c260db15
  output: |
    none
- test: n2-r2-c1
  input: 5f89b3c73062de8d9676480eed56ff06
  output: |
    none
- test: n2-r2-c2
  input: 266de01d7faf40757c3a480467e469a2
  output: |
    none
- test: n3-r1-c1
  input: 275d0b1a839b863be61ad2589eda351f
  output: |
    none
- test: n3-r1-c2
  input: 0d6342c68426f7b1e86c9ba7315ff9e4
  output: |
    none
- test: n3-r1-c3
  input: d5da418de6e7e16c285c169fb8aca9de
  output: |
    none
- test: n3-r2-c1
  input: 852491ae324d1412caba644d0b95a125
  output: |
    none
- test: n3-r2-c2
  input: 87695d80d700f17d4d8c8d6d8f6400aa
  output: |
    none
- test: n3-r2-c3
  input: b831366f85371d8a13bc7749183ae862
  output: |
    none
- test: n3-r3-c1
  input: dde8d275141bcf563b76f34be7e51d3b
  output: |
    none
- test: n3-r3-c2
  input: e394a0edde8ef2dcbf78fceefa8b46ea
  output: |
    none
- test: n3-r3-c3
  input: 54c67d1b0e5caaebc1ca1b0a47a08ad9
  output: |
    none
- test: n4-r1-c2
  input: 99f858ead62c582d1cdccebe376ff41c
  output: |
    2 4 1 3
- test: n4-r1-c3
  input: 5baedbc7ef0e052ca9c6b03a51208110
  output: |
    3 1 4 2
- test: n4-r1-c4
  input: a947ec3e4d29934928554e7c564aa820
  output: |
    none
- test: n4-r2-c1
  input: bc67f2bdbffef9e199e49a519d02a2db
  output: |
    3 1 4 2
- test: n4-r2-c2
  input: 8087d5ddb47a22ba383415e9faec58fd
  output: |
    none
- test: n4-r2-c3
  input: 772e78ce53931a8896323ba257511bce
  output: |
    none
- test: n4-r2-c4
  input: 3367a3da4d667a1966477d4bf73f405a
  output: |
    2 4 1 3
- test: n4-r3-c1
  input: 8e75e5ba020334525cfd68356d506b68
  output: |
    2 4 1 3
- test: n4-r3-c2
  input: 0818f7d111c9dd9188a55589d9d47c3a
  output: |
    none
- test: n4-r3-c3
  input: 8de313fd96e9c990164852f210d97183
  output: |
    none
- test: n4-r3-c4
  input: e1b12c918a2c57351014168fa25f197d
  output: |
    3 1 4 2
- test: n4-r4-c1
  input: 846d7b74de94a6b0f9e78d861d522f7b
  output: |
    none
- test: n4-r4-c2
  input: 517ba1f01742b35ed6f44c22368d237a
  output: |
    3 1 4 2
- test: n4-r4-c3
  input: 00dcb4704264725479b4e8a8ec8b7282
  output: |
    2 4 1 3
- test: n4-r4-c4
  input: fc45f18325792b9675cd217b9b647aad
  output: |
    none
- test: n5-r1-c1
  input: 0c9f909cbbbce3587ebe334df752147e
  output: |
    1 3 5 2 4
    1 4 2 5 3
- test: n5-r1-c2
  input: 2192a222b88d273baea7fbca75ea1779
  output: |
    2 4 1 3 5
    2 5 3 1 4
- test: n5-r1-c3
  input: 8f2c5973fb5eacc056bfb1d6380fe646
  output: |
    3 1 4 2 5
    3 5 2 4 1
- test: n5-r1-c4
  input: 2f508126c57875ba97752e35f711a230
  output: |
    4 1 3 5 2
    4 2 5 3 1
- test: n5-r1-c5
  input: 45dc65247e31d8be9e80e4b781b17bcd
  output: |
    5 2 4 1 3
    5 3 1 4 2
- test: n5-r2-c1
  input: 1c6d9cd61f3060a5b161d7b0e100e1ba
  output: |
    3 1 4 2 5
    4 1 3 5 2
- test: n5-r2-c2
  input: 9037406a699867ef899e4fb0e407a5ff
  output: |
    4 2 5 3 1
    5 2 4 1 3
- test: n5-r2-c3
  input: cb311d7e0d35db0630e486c7f4fa6269
  output: |
    1 3 5 2 4
    5 3 1 4 2
- test: n5-r2-c4
  input: cc3c3887f1b151a81dcb9bd17c40e938
  output: |
    1 4 2 5 3
    2 4 1 3 5
- test: n5-r2-c5
  input: 024f675c5c5d8c9412c0a072d43ae254
  output: |
    2 5 3 1 4
    3 5 2 4 1
- test: n5-r3-c1
  input: b446087bec45b79d9c796c5febbd0b99
  output: |
    2 4 1 3 5
    5 3 1 4 2
- test: n5-r3-c2
  input: d4a247b391b8ceeeb66149dc0a759887
  output: |
    1 4 2 5 3
    3 5 2 4 1
- test: n5-r3-c4
  input: 752c77e84588011e9994fe86fcd981c7
  output: |
    3 1 4 2 5
    5 2 4 1 3
- test: n5-r3-c5
  input: 60d87d54fbe8baa564757052cf0fc916
  output: |
    1 3 5 2 4
    4 2 5 3 1
- test: n5-r4-c1
  input: ae8ee0a492817005685147ff0572de88
  output: |
    2 5 3 1 4
    5 2 4 1 3
- test: n5-r4-c2
  input: f4dd5f1a2dbe19dfedc45ae8174f47f8
  output: |
    1 3 5 2 4
    3 1 4 2 5
- test: n5-r4-c3
  input: 206fe3a984402b2c70c58085537dd664
  output: |
    2 4 1 3 5
    4 2 5 3 1
- test: n5-r4-c4
  input: c9cb924de683f070cac7ef5692a78d0d
  output: |
    3 5 2 4 1
    5 3 1 4 2
- test: n5-r4-c5
  input: 1ba3b8a35d17fc1852c5661b31667476
  output: |
    1 4 2 5 3
    4 1 3 5 2
- test: n5-r5-c1
  input: eaf63fdd9b0b63bcccf65b4fa71afe20
  output: |
    3 5 2 4 1
    4 2 5 3 1
- test: n5-r5-c2
  input: 32e054e26f662685564c6617ef14ba6a
  output: |
    4 1 3 5 2
    5 3 1 4 2
- test: n5-r5-c3
  input: 4a334d9d4b4ba1dc3ef2f447373c1fdd
  output: |
    1 4 2 5 3
    5 2 4 1 3
- test: n5-r5-c4
  input: 3b8d5da936dbf42b28ff78e2fccde9ea
  output: |
    1 3 5 2 4
    2 5 3 1 4
- test: n5-r5-c5
  input: f6b04ec6307eab7f212118a4689a3302
  output: |
    2 4 1 3 5
    3 1 4 2 5
- test: n6-r1-c1
  input: 44ef8f689540c83308640e683ffc879a
  output: |
    none
- test: n6-r1-c2
  input: 11126520ea9521a5cddd21a1372192f9
  output: |
    2 4 6 1 3 5
- test: n6-r1-c3
  input: d23f6c9d0e21d251b7275ab238675054
  output: |
    3 6 2 5 1 4
- test: n6-r1-c4
  input: 2950d3db2bd81642acda7f99b12f72ed
  output: |
    4 1 5 2 6 3
- test: n6-r1-c5
  input: c5420981f19e65b72d54cd432fab2ff3
  output: |
    5 3 1 6 4 2
- test: n6-r1-c6
  input: 46cd2de53606bf65ea667f16032af60d
  output: |
    none
- test: n6-r2-c1
  input: f0b74904bed922ffe19cce562befeddd
  output: |
    4 1 5 2 6 3
- test: n6-r2-c2
  input: 0dfab991c7de2ec2a12e4a63333c76f6
  output: |
    none
- test: n6-r2-c3
  input: 3b9ccaab36bb19cdb7901646d6670d5c
  output: |
    5 3 1 6 4 2
- test: n6-r2-c4
  input: d73e95a95f4443fd74112adc43e3813b
  output: |
    2 4 6 1 3 5
- test: n6-r2-c5
  input: 84b310677bbb907acdccfb55942b17ba
  output: |
    none
- test: n6-r2-c6
  input: 3a8dce23c5a817a4c10c14e1486e27c2
  output: |
    3 6 2 5 1 4
- test: n6-r3-c1
  input: 52c6008f9265c8e08608960a62e0183b
  output: |
    5 3 1 6 4 2
- test: n6-r3-c2
  input: fcb076b73d2f1b44829a1536b3412d85
  output: |
    3 6 2 5 1 4
- test: n6-r3-c3
  input: d51e984da8e89ad8e440308818d27b5a
  output: |
    none
- test: n6-r3-c4
  input: 349fba13dd0e14a1e3388809e9772bfc
  output: |
    none
- test: n6-r3-c5
  input: dae48cc3557ef80cac571629cf7ffdd0
  output: |
    4 1 5 2 6 3
- test: n6-r3-c6
  input: fad02955ba1d1233e6ded72d94a74b15
  output: |
    2 4 6 1 3 5
- test: n6-r4-c1
  input: b111fc158dcb2f98dc0ab9bb13f34d9b
  output: |
    2 4 6 1 3 5
- test: n6-r4-c2
  input: 85dd8f4fce8aba22ca64e83599542e9e
  output: |
    4 1 5 2 6 3
- test: n6-r4-c3
  input: a2af7df0660bd4d477633179382fe5d7
  output: |
    none
- test: n6-r4-c4
  input: 625a891d48e31929aded44507f3a6929
  output: |
    none
- test: n6-r4-c5
  input: 642dfebe87f67739f2f0ffad8182faf0
  output: |
    3 6 2 5 1 4
- test: n6-r4-c6
  input: 1ff973ce0b072ed877b9a8702306b936
  output: |
    5 3 1 6 4 2
- test: n6-r5-c1
  input: 3d308c6407789a33392e2219cba94b28
  output: |
    3 6 2 5 1 4
- test: n6-r5-c2
  input: a00ef9cc5a6ea83a9b55408c0f6d38fd
  output: |
    none
- test: n6-r5-c3
  input: b0b9902291964070ab768348b6149383
  output: |
    2 4 6 1 3 5
- test: n6-r5-c4
  input: 0769077c6b7ea1d0f7fde3880c5f6532
  output: |
    5 3 1 6 4 2
- test: n6-r5-c5
  input: c196a0878ef03c202c57b0de3caea298
  output: |
    none
- test: n6-r5-c6
  input: fe244d7b0d3aa878f0b5cca926bf97ee
  output: |
    4 1 5 2 6 3
- test: n6-r6-c1
  input: c2d45f305c456d5c1b0ddad173b36d2b
  output: |
    none
- test: n6-r6-c2
  input: 6b64f9ec1d3d63fa40efda571b494fa5
  output: |
    5 3 1 6 4 2
- test: n6-r6-c3
  input: c289742a40ef067f2f7c55ccec6c5cca
  output: |
    4 1 5 2 6 3
- test: n6-r6-c4
  input: 83d9644859262ee8770923ddd4510fb2
  output: |
    3 6 2 5 1 4
- test: n6-r6-c5
  input: 615ede792a0235f3aafe484ae7e6f864
  output: |
    2 4 6 1 3 5
- test: n6-r6-c6
  input: a792605c5c6f4651cee07455e34a03a9
  output: |
    none
- test: n7-r1-c1
  input: 0894b8dc082e7dd9b442eaf2adcd087d
  output: |
    1 3 5 7 2 4 6
    1 4 7 3 6 2 5
    1 5 2 6 3 7 4
    1 6 4 2 7 5 3
- test: n7-r1-c2
  input: 08e4f0f4a80290011480194b1c43b349
  output: |
    2 4 1 7 5 3 6
    2 4 6 1 3 5 7
    2 5 1 4 7 3 6
    2 5 3 1 7 4 6
    2 5 7 4 1 3 6
    2 6 3 7 4 1 5
    2 7 5 3 1 6 4
- test: n7-r1-c3
  input: e6a4e97959e5d97a7613e8c59ad19c78
  output: |
    3 1 6 2 5 7 4
    3 1 6 4 2 7 5
    3 5 7 2 4 6 1
    3 6 2 5 1 4 7
    3 7 2 4 6 1 5
    3 7 4 1 5 2 6
- test: n7-r1-c4
  input: f0b4248bd7f0a0c64d05b70f936e1944
  output: |
    4 1 3 6 2 7 5
    4 1 5 2 6 3 7
    4 2 7 5 3 1 6
    4 6 1 3 5 7 2
    4 7 3 6 2 5 1
    4 7 5 2 6 1 3
- test: n7-r1-c5
  input: 28503e39737ebf1d52eef9a6476af44c
  output: |
    5 1 4 7 3 6 2
    5 1 6 4 2 7 3
    5 2 6 3 7 4 1
    5 3 1 6 4 2 7
    5 7 2 4 6 1 3
    5 7 2 6 3 1 4
- test: n7-r1-c6
  input: 7c68a86b0c55266148fd6183aa4f2274
  output: |
    6 1 3 5 7 2 4
    6 2 5 1 4 7 3
    6 3 1 4 7 5 2
    6 3 5 7 1 4 2
    6 3 7 4 1 5 2
    6 4 2 7 5 3 1
    6 4 7 1 3 5 2
- test: n7-r1-c7
  input: fb2420b65ee1c2215710e565a3584852
  output: |
    7 2 4 6 1 3 5
    7 3 6 2 5 1 4
    7 4 1 5 2 6 3
    7 5 3 1 6 4 2
- test: n7-r2-c1
  input: 49df022649e8026ecf193a47a2e8be21
  output: |
    3 1 6 2 5 7 4
    3 1 6 4 2 7 5
    4 1 3 6 2 7 5
    4 1 5 2 6 3 7
    5 1 4 7 3 6 2
    5 1 6 4 2 7 3
    6 1 3 5 7 2 4
- test: n7-r2-c2
  input: 96d8a5b725a2539d0e56b0b98fe64fd0
  output: |
    4 2 7 5 3 1 6
    5 2 6 3 7 4 1
    6 2 5 1 4 7 3
    7 2 4 6 1 3 5
- test: n7-r2-c3
  input: 04f2777f007d2d4565448f2930220e28
  output: |
    1 3 5 7 2 4 6
    5 3 1 6 4 2 7
    6 3 1 4 7 5 2
    6 3 5 7 1 4 2
    6 3 7 4 1 5 2
    7 3 6 2 5 1 4
- test: n7-r2-c4
  input: 805668cd35fcf22cbe6c7ea3dfc05f93
  output: |
    1 4 7 3 6 2 5
    2 4 1 7 5 3 6
    2 4 6 1 3 5 7
    6 4 2 7 5 3 1
    6 4 7 1 3 5 2
    7 4 1 5 2 6 3
- test: n7-r2-c5
  input: bdd1929aed824b32f02530f2c522f55b
  output: |
    1 5 2 6 3 7 4
    2 5 1 4 7 3 6
    2 5 3 1 7 4 6
    2 5 7 4 1 3 6
    3 5 7 2 4 6 1
    7 5 3 1 6 4 2
- test: n7-r2-c6
  input: 0e8d403d9b846021922a7e971d42aabb
  output: |
    1 6 4 2 7 5 3
    2 6 3 7 4 1 5
    3 6 2 5 1 4 7
    4 6 1 3 5 7 2
- test: n7-r2-c7
  input: e62b7198adf7bc12bfc522b7cc7bad1b
  output: |
    2 7 5 3 1 6 4
    3 7 2 4 6 1 5
    3 7 4 1 5 2 6
    4 7 3 6 2 5 1
    4 7 5 2 6 1 3
    5 7 2 4 6 1 3
    5 7 2 6 3 1 4
- test: n7-r3-c1
  input: a898e87d2e20df518898d7c00c2196c1
  output: |
    2 4 1 7 5 3 6
    2 5 1 4 7 3 6
    4 6 1 3 5 7 2
    5 3 1 6 4 2 7
    6 3 1 4 7 5 2
    7 4 1 5 2 6 3
- test: n7-r3-c2
  input: 967ae957af4c8cd1ea665f36a7eaf35a
  output: |
    1 5 2 6 3 7 4
    3 6 2 5 1 4 7
    3 7 2 4 6 1 5
    5 7 2 4 6 1 3
    5 7 2 6 3 1 4
    6 4 2 7 5 3 1
- test: n7-r3-c3
  input: c1233fd63ce96be2fb141ddb67acdd12
  output: |
    2 5 3 1 7 4 6
    2 6 3 7 4 1 5
    4 1 3 6 2 7 5
    4 7 3 6 2 5 1
    6 1 3 5 7 2 4
    7 5 3 1 6 4 2
- test: n7-r3-c4
  input: c86ee5f8b2f2895a0dfed226593bb10d
  output: |
    1 6 4 2 7 5 3
    3 7 4 1 5 2 6
    5 1 4 7 3 6 2
    7 2 4 6 1 3 5
- test: n7-r3-c5
  input: f689fce7580815babec668a49cd2f2bc
  output: |
    1 3 5 7 2 4 6
    2 7 5 3 1 6 4
    4 1 5 2 6 3 7
    4 7 5 2 6 1 3
    6 2 5 1 4 7 3
    6 3 5 7 1 4 2
- test: n7-r3-c6
  input: 793cebd3a3231a68699a331621319011
  output: |
    2 4 6 1 3 5 7
    3 1 6 2 5 7 4
    3 1 6 4 2 7 5
    5 1 6 4 2 7 3
    5 2 6 3 7 4 1
    7 3 6 2 5 1 4
- test: n7-r3-c7
  input: 06ee508c5c4cef485831272c95893691
  output: |
    1 4 7 3 6 2 5
    2 5 7 4 1 3 6
    3 5 7 2 4 6 1
    4 2 7 5 3 1 6
    6 3 7 4 1 5 2
    6 4 7 1 3 5 2
- test: n7-r4-c1
  input: 5fe9ca0200849057bd67cbcddb6e94fd
  output: |
    2 4 6 1 3 5 7
    2 5 3 1 7 4 6
    3 7 4 1 5 2 6
    6 2 5 1 4 7 3
    6 4 7 1 3 5 2
    7 5 3 1 6 4 2
- test: n7-r4-c2
  input: 993a8483287fb6be614293bafd4fbd45
  output: |
    1 6 4 2 7 5 3
    3 1 6 2 5 7 4
    3 5 7 2 4 6 1
    4 1 5 2 6 3 7
    4 7 5 2 6 1 3
    7 3 6 2 5 1 4
- test: n7-r4-c3
  input: d7171f13ed1ca765cb593ed001473141
  output: |
    1 4 7 3 6 2 5
    2 7 5 3 1 6 4
    4 6 1 3 5 7 2
    5 2 6 3 7 4 1
- test: n7-r4-c4
  input: 98a88e06b73edc824d90b2f18d1fcd76
  output: |
    2 5 1 4 7 3 6
    2 5 7 4 1 3 6
    3 1 6 4 2 7 5
    3 7 2 4 6 1 5
    5 1 6 4 2 7 3
    5 7 2 4 6 1 3
    6 3 1 4 7 5 2
    6 3 7 4 1 5 2
- test: n7-r4-c5
  input: 689f5f02fef07a2c74a5cd2340d9a188
  output: |
    3 6 2 5 1 4 7
    4 2 7 5 3 1 6
    6 1 3 5 7 2 4
    7 4 1 5 2 6 3
- test: n7-r4-c6
  input: af507753334c7eb824d5e1c33c94dc27
  output: |
    1 5 2 6 3 7 4
    4 1 3 6 2 7 5
    4 7 3 6 2 5 1
    5 3 1 6 4 2 7
    5 7 2 6 3 1 4
    7 2 4 6 1 3 5
- test: n7-r4-c7
  input: 14a0b70fced1b09b86da0758aa2f09f5
  output: |
    1 3 5 7 2 4 6
    2 4 1 7 5 3 6
    2 6 3 7 4 1 5
    5 1 4 7 3 6 2
    6 3 5 7 1 4 2
    6 4 2 7 5 3 1
- test: n7-r5-c1
  input: 74475dbbf4d8ca5ddf4d678b60cc7cd2
  output: |
    2 5 7 4 1 3 6
    2 7 5 3 1 6 4
    3 6 2 5 1 4 7
    6 3 5 7 1 4 2
    6 3 7 4 1 5 2
    7 2 4 6 1 3 5
- test: n7-r5-c2
  input: b1e9ffbb00009eedf4c0e06123495477
  output: |
    1 3 5 7 2 4 6
    3 1 6 4 2 7 5
    4 1 3 6 2 7 5
    4 7 3 6 2 5 1
    5 1 6 4 2 7 3
    7 4 1 5 2 6 3
- test: n7-r5-c3
  input: c09bef4b19d5f43dcaf6a6fb61b53275
  output: |
    1 5 2 6 3 7 4
    2 4 6 1 3 5 7
    4 2 7 5 3 1 6
    5 1 4 7 3 6 2
    5 7 2 6 3 1 4
    6 4 7 1 3 5 2
- test: n7-r5-c4
  input: 21a6090b005ebd9c6511be1ad4eb147f
  output: |
    2 6 3 7 4 1 5
    3 5 7 2 4 6 1
    5 3 1 6 4 2 7
    6 2 5 1 4 7 3
- test: n7-r5-c5
  input: e3c753dc939719ba446f4e0bf7c0056a
  output: |
    2 4 1 7 5 3 6
    3 1 6 2 5 7 4
    3 7 4 1 5 2 6
    4 6 1 3 5 7 2
    6 4 2 7 5 3 1
    7 3 6 2 5 1 4
- test: n7-r5-c6
  input: 22dc14fa36b3f5a66e108aa8a50e3915
  output: |
    1 4 7 3 6 2 5
    3 7 2 4 6 1 5
    4 1 5 2 6 3 7
    4 7 5 2 6 1 3
    5 7 2 4 6 1 3
    7 5 3 1 6 4 2
- test: n7-r5-c7
  input: e486ea8d9e5d9df04866aa7b3433d2de
  output: |
    1 6 4 2 7 5 3
    2 5 1 4 7 3 6
    2 5 3 1 7 4 6
    5 2 6 3 7 4 1
    6 1 3 5 7 2 4
    6 3 1 4 7 5 2
- test: n7-r6-c1
  input: d1eac84c631924b22999e1d16b6d2ce4
  output: |
    2 6 3 7 4 1 5
    3 7 2 4 6 1 5
    4 2 7 5 3 1 6
    4 7 5 2 6 1 3
    5 7 2 4 6 1 3
    5 7 2 6 3 1 4
    7 3 6 2 5 1 4
- test: n7-r6-c2
  input: 91b24ba7f6064b1a1cdb0335103aa7c0
  output: |
    1 4 7 3 6 2 5
    3 7 4 1 5 2 6
    5 3 1 6 4 2 7
    6 1 3 5 7 2 4
- test: n7-r6-c3
  input: d4efe6ad8f34290619d4cba6404a87b7
  output: |
    2 4 1 7 5 3 6
    2 5 1 4 7 3 6
    2 5 7 4 1 3 6
    4 1 5 2 6 3 7
    6 4 2 7 5 3 1
    7 2 4 6 1 3 5
- test: n7-r6-c4
  input: 5f5178aeccb4c0899c46517d79a1dfaf
  output: |
    1 3 5 7 2 4 6
    2 5 3 1 7 4 6
    3 6 2 5 1 4 7
    5 2 6 3 7 4 1
    6 3 5 7 1 4 2
    7 5 3 1 6 4 2
- test: n7-r6-c5
  input: bb900772d46f1129375f47b9a7df7ba0
  output: |
    1 6 4 2 7 5 3
    2 4 6 1 3 5 7
    4 7 3 6 2 5 1
    6 3 1 4 7 5 2
    6 3 7 4 1 5 2
    6 4 7 1 3 5 2
- test: n7-r6-c6
  input: 68c68e9d6f36360e603a9d5fe4ee25e7
  output: |
    2 7 5 3 1 6 4
    3 5 7 2 4 6 1
    5 1 4 7 3 6 2
    7 4 1 5 2 6 3
- test: n7-r6-c7
  input: b327a9e3719481d57a108c1cc4612bfb
  output: |
    1 5 2 6 3 7 4
    3 1 6 2 5 7 4
    3 1 6 4 2 7 5
    4 1 3 6 2 7 5
    4 6 1 3 5 7 2
    5 1 6 4 2 7 3
    6 2 5 1 4 7 3
- test: n7-r7-c1
  input: a4a470b82cf6877634830aa4ace39da1
  output: |
    3 5 7 2 4 6 1
    4 7 3 6 2 5 1
    5 2 6 3 7 4 1
    6 4 2 7 5 3 1
- test: n7-r7-c2
  input: ee0fa24a59bc507d78553ab948ab4547
  output: |
    4 6 1 3 5 7 2
    5 1 4 7 3 6 2
    6 3 1 4 7 5 2
    6 3 5 7 1 4 2
    6 3 7 4 1 5 2
    6 4 7 1 3 5 2
    7 5 3 1 6 4 2
- test: n7-r7-c3
  input: c0e5d2cc1fad8e550d9bb242512a2b96
  output: |
    1 6 4 2 7 5 3
    4 7 5 2 6 1 3
    5 1 6 4 2 7 3
    5 7 2 4 6 1 3
    6 2 5 1 4 7 3
    7 4 1 5 2 6 3
- test: n7-r7-c4
  input: 800a642f794544870bbd814dbc7d615b
  output: |
    1 5 2 6 3 7 4
    2 7 5 3 1 6 4
    3 1 6 2 5 7 4
    5 7 2 6 3 1 4
    6 1 3 5 7 2 4
    7 3 6 2 5 1 4
- test: n7-r7-c5
  input: 8ea37fd3a1f07ed1b98dfdc8d5734a64
  output: |
    1 4 7 3 6 2 5
    2 6 3 7 4 1 5
    3 1 6 4 2 7 5
    3 7 2 4 6 1 5
    4 1 3 6 2 7 5
    7 2 4 6 1 3 5
- test: n7-r7-c6
  input: 6839efb7629a3d97e7c127279c3a1094
  output: |
    1 3 5 7 2 4 6
    2 4 1 7 5 3 6
    2 5 1 4 7 3 6
    2 5 3 1 7 4 6
    2 5 7 4 1 3 6
    3 7 4 1 5 2 6
    4 2 7 5 3 1 6
- test: n7-r7-c7
  input: ac3c803593eb211596f7c597af81316b
  output: |
    2 4 6 1 3 5 7
    3 6 2 5 1 4 7
    4 1 5 2 6 3 7
    5 3 1 6 4 2 7
- test: n8-r1-c1
  input: 1ee2448bb3efd38eebf48177c1901d89
  output: |
    1 5 8 6 3 7 2 4
    1 6 8 3 7 4 2 5
    1 7 4 6 8 2 5 3
    1 7 5 8 2 4 6 3
- test: n8-r1-c2
  input: d1a5df1e457d08eda1b97adca55564b4
  output: |
    2 4 6 8 3 1 7 5
    2 5 7 1 3 8 6 4
    2 5 7 4 1 8 6 3
    2 6 1 7 4 8 3 5
    2 6 8 3 1 4 7 5
    2 7 3 6 8 5 1 4
    2 7 5 8 1 4 6 3
    2 8 6 1 3 5 7 4
- test: n8-r1-c3
  input: 0d6f9abb2db6e2184851d2e9a03f3fb2
  output: |
    3 1 7 5 8 2 4 6
    3 5 2 8 1 7 4 6
    3 5 2 8 6 4 7 1
    3 5 7 1 4 2 8 6
    3 5 8 4 1 7 2 6
    3 6 2 5 8 1 7 4
    3 6 2 7 1 4 8 5
    3 6 2 7 5 1 8 4
    3 6 4 1 8 5 7 2
    3 6 4 2 8 5 7 1
    3 6 8 1 4 7 5 2
    3 6 8 1 5 7 2 4
    3 6 8 2 4 1 7 5
    3 7 2 8 5 1 4 6
    3 7 2 8 6 4 1 5
    3 8 4 7 1 6 2 5
- test: n8-r1-c4
  input: 3cad4f97bfa0acca594417055474f8e0
  output: |
    4 1 5 8 2 7 3 6
    4 1 5 8 6 3 7 2
    4 2 5 8 6 1 3 7
    4 2 7 3 6 8 1 5
    4 2 7 3 6 8 5 1
    4 2 7 5 1 8 6 3
    4 2 8 5 7 1 3 6
    4 2 8 6 1 3 5 7
    4 6 1 5 2 8 3 7
    4 6 8 2 7 1 3 5
    4 6 8 3 1 7 5 2
    4 7 1 8 5 2 6 3
    4 7 3 8 2 5 1 6
    4 7 5 2 6 1 3 8
    4 7 5 3 1 6 8 2
    4 8 1 3 6 2 7 5
    4 8 1 5 7 2 6 3
    4 8 5 3 1 7 2 6
- test: n8-r1-c5
  input: 36f502bb5c51a372326671336de6080d
  output: |
    5 1 4 6 8 2 7 3
    5 1 8 4 2 7 3 6
    5 1 8 6 3 7 2 4
    5 2 4 6 8 3 1 7
    5 2 4 7 3 8 6 1
    5 2 6 1 7 4 8 3
    5 2 8 1 4 7 3 6
    5 3 1 6 8 2 4 7
    5 3 1 7 2 8 6 4
    5 3 8 4 7 1 6 2
    5 7 1 3 8 6 4 2
    5 7 1 4 2 8 6 3
    5 7 2 4 8 1 3 6
    5 7 2 6 3 1 4 8
    5 7 2 6 3 1 8 4
    5 7 4 1 3 8 6 2
    5 8 4 1 3 6 2 7
    5 8 4 1 7 2 6 3
- test: n8-r1-c6
  input: e14c82f02e5e9d1e0349d6ca1ea605c9
  output: |
    6 1 5 2 8 3 7 4
    6 2 7 1 3 5 8 4
    6 2 7 1 4 8 5 3
    6 3 1 7 5 8 2 4
    6 3 1 8 4 2 7 5
    6 3 1 8 5 2 4 7
    6 3 5 7 1 4 2 8
    6 3 5 8 1 4 2 7
    6 3 7 2 4 8 1 5
    6 3 7 2 8 5 1 4
    6 3 7 4 1 8 2 5
    6 4 1 5 8 2 7 3
    6 4 2 8 5 7 1 3
    6 4 7 1 3 5 2 8
    6 4 7 1 8 2 5 3
    6 8 2 4 1 7 5 3
- test: n8-r1-c7
  input: 15aee14953f99d21f943972f4b3ca5cd
  output: |
    7 1 3 8 6 4 2 5
    7 2 4 1 8 5 3 6
    7 2 6 3 1 4 8 5
    7 3 1 6 8 5 2 4
    7 3 8 2 5 1 6 4
    7 4 2 5 8 1 3 6
    7 4 2 8 6 1 3 5
    7 5 3 1 6 8 2 4
- test: n8-r1-c8
  input: 58f7811702e55c6c38f07f7b40186c1d
  output: |
    8 2 4 1 7 5 3 6
    8 2 5 3 1 7 4 6
    8 3 1 6 2 5 7 4
    8 4 1 3 6 2 7 5
- test: n8-r2-c1
  input: 65b0c0904e649e328895ebfa7ce315c2
  output: |
    3 1 7 5 8 2 4 6
    4 1 5 8 2 7 3 6
    4 1 5 8 6 3 7 2
    5 1 4 6 8 2 7 3
    5 1 8 4 2 7 3 6
    5 1 8 6 3 7 2 4
    6 1 5 2 8 3 7 4
    7 1 3 8 6 4 2 5
- test: n8-r2-c2
  input: 8c46fe99619cd799eed281603ba97f98
  output: |
    4 2 5 8 6 1 3 7
    4 2 7 3 6 8 1 5
    4 2 7 3 6 8 5 1
    4 2 7 5 1 8 6 3
    4 2 8 5 7 1 3 6
    4 2 8 6 1 3 5 7
    5 2 4 6 8 3 1 7
    5 2 4 7 3 8 6 1
    5 2 6 1 7 4 8 3
    5 2 8 1 4 7 3 6
    6 2 7 1 3 5 8 4
    6 2 7 1 4 8 5 3
    7 2 4 1 8 5 3 6
    7 2 6 3 1 4 8 5
    8 2 4 1 7 5 3 6
    8 2 5 3 1 7 4 6
- test: n8-r2-c3
  input: cd6e2b54989772558cb2fee286542e16
  output: |
    5 3 1 6 8 2 4 7
    5 3 1 7 2 8 6 4
    5 3 8 4 7 1 6 2
    6 3 1 7 5 8 2 4
    6 3 1 8 4 2 7 5
    6 3 1 8 5 2 4 7
    6 3 5 7 1 4 2 8
    6 3 5 8 1 4 2 7
    6 3 7 2 4 8 1 5
    6 3 7 2 8 5 1 4
    6 3 7 4 1 8 2 5
    7 3 1 6 8 5 2 4
    7 3 8 2 5 1 6 4
    8 3 1 6 2 5 7 4
- test: n8-r2-c4
  input: db4fc20491fb5866e9f388e8cc2b4266
  output: |
    2 4 6 8 3 1 7 5
    6 4 1 5 8 2 7 3
    6 4 2 8 5 7 1 3
    6 4 7 1 3 5 2 8
    6 4 7 1 8 2 5 3
    7 4 2 5 8 1 3 6
    7 4 2 8 6 1 3 5
    8 4 1 3 6 2 7 5
- test: n8-r2-c5
  input: 811ee325e79fc4cde745ccada5fec00a
  output: |
    1 5 8 6 3 7 2 4
    2 5 7 1 3 8 6 4
    2 5 7 4 1 8 6 3
    3 5 2 8 1 7 4 6
    3 5 2 8 6 4 7 1
    3 5 7 1 4 2 8 6
    3 5 8 4 1 7 2 6
    7 5 3 1 6 8 2 4
- test: n8-r2-c6
  input: ad0b5407bddcfe520cd0f357fb445096
  output: |
    1 6 8 3 7 4 2 5
    2 6 1 7 4 8 3 5
    2 6 8 3 1 4 7 5
    3 6 2 5 8 1 7 4
    3 6 2 7 1 4 8 5
    3 6 2 7 5 1 8 4
    3 6 4 1 8 5 7 2
    3 6 4 2 8 5 7 1
    3 6 8 1 4 7 5 2
    3 6 8 1 5 7 2 4
    3 6 8 2 4 1 7 5
    4 6 1 5 2 8 3 7
    4 6 8 2 7 1 3 5
    4 6 8 3 1 7 5 2
- test: n8-r2-c7
  input: b67f06f35aa474d15e9bc1222c4c017d
  output: |
    1 7 4 6 8 2 5 3
    1 7 5 8 2 4 6 3
    2 7 3 6 8 5 1 4
    2 7 5 8 1 4 6 3
    3 7 2 8 5 1 4 6
    3 7 2 8 6 4 1 5
    4 7 1 8 5 2 6 3
    4 7 3 8 2 5 1 6
    4 7 5 2 6 1 3 8
    4 7 5 3 1 6 8 2
    5 7 1 3 8 6 4 2
    5 7 1 4 2 8 6 3
    5 7 2 4 8 1 3 6
    5 7 2 6 3 1 4 8
    5 7 2 6 3 1 8 4
    5 7 4 1 3 8 6 2
- test: n8-r2-c8
  input: 03d4f40d37bf8c0710e906412d00e95d
  output: |
    2 8 6 1 3 5 7 4
    3 8 4 7 1 6 2 5
    4 8 1 3 6 2 7 5
    4 8 1 5 7 2 6 3
    4 8 5 3 1 7 2 6
    5 8 4 1 3 6 2 7
    5 8 4 1 7 2 6 3
    6 8 2 4 1 7 5 3
- test: n8-r3-c1
  input: 0e09ea7fd21bde0e47309565945b9d06
  output: |
    2 6 1 7 4 8 3 5
    4 6 1 5 2 8 3 7
    4 7 1 8 5 2 6 3
    4 8 1 3 6 2 7 5
    4 8 1 5 7 2 6 3
    5 3 1 6 8 2 4 7
    5 3 1 7 2 8 6 4
    5 7 1 3 8 6 4 2
    5 7 1 4 2 8 6 3
    6 3 1 7 5 8 2 4
    6 3 1 8 4 2 7 5
    6 3 1 8 5 2 4 7
    6 4 1 5 8 2 7 3
    7 3 1 6 8 5 2 4
    8 3 1 6 2 5 7 4
    8 4 1 3 6 2 7 5
- test: n8-r3-c2
  input: 7777a71f752ff6e0417ae71724dd52d2
  output: |
    3 5 2 8 1 7 4 6
    3 5 2 8 6 4 7 1
    3 6 2 5 8 1 7 4
    3 6 2 7 1 4 8 5
    3 6 2 7 5 1 8 4
    3 7 2 8 5 1 4 6
    3 7 2 8 6 4 1 5
    5 7 2 4 8 1 3 6
    5 7 2 6 3 1 4 8
    5 7 2 6 3 1 8 4
    6 4 2 8 5 7 1 3
    6 8 2 4 1 7 5 3
    7 4 2 5 8 1 3 6
    7 4 2 8 6 1 3 5
- test: n8-r3-c3
  input: ba04df64399b6a0fcb6a264f6458e95d
  output: |
    2 7 3 6 8 5 1 4
    4 7 3 8 2 5 1 6
    7 1 3 8 6 4 2 5
    7 5 3 1 6 8 2 4
- test: n8-r3-c4
  input: a81ff6b69007549bb48275475b247472
  output: |
    1 7 4 6 8 2 5 3
    3 6 4 1 8 5 7 2
    3 6 4 2 8 5 7 1
    3 8 4 7 1 6 2 5
    5 1 4 6 8 2 7 3
    5 2 4 6 8 3 1 7
    5 2 4 7 3 8 6 1
    5 7 4 1 3 8 6 2
    5 8 4 1 3 6 2 7
    5 8 4 1 7 2 6 3
    7 2 4 1 8 5 3 6
    8 2 4 1 7 5 3 6
- test: n8-r3-c5
  input: ea4ac1f873474c56ac7c26b90f8aac33
  output: |
    1 7 5 8 2 4 6 3
    2 7 5 8 1 4 6 3
    4 1 5 8 2 7 3 6
    4 1 5 8 6 3 7 2
    4 2 5 8 6 1 3 7
    4 7 5 2 6 1 3 8
    4 7 5 3 1 6 8 2
    4 8 5 3 1 7 2 6
    6 1 5 2 8 3 7 4
    6 3 5 7 1 4 2 8
    6 3 5 8 1 4 2 7
    8 2 5 3 1 7 4 6
- test: n8-r3-c6
  input: b9123c8c6e99cb5f1fc9a2da52205f28
  output: |
    2 4 6 8 3 1 7 5
    2 8 6 1 3 5 7 4
    5 2 6 1 7 4 8 3
    7 2 6 3 1 4 8 5
- test: n8-r3-c7
  input: 5fc369b0bb9ef640abd23569349cf1a5
  output: |
    2 5 7 1 3 8 6 4
    2 5 7 4 1 8 6 3
    3 1 7 5 8 2 4 6
    3 5 7 1 4 2 8 6
    4 2 7 3 6 8 1 5
    4 2 7 3 6 8 5 1
    4 2 7 5 1 8 6 3
    6 2 7 1 3 5 8 4
    6 2 7 1 4 8 5 3
    6 3 7 2 4 8 1 5
    6 3 7 2 8 5 1 4
    6 3 7 4 1 8 2 5
    6 4 7 1 3 5 2 8
    6 4 7 1 8 2 5 3
- test: n8-r3-c8
  input: d52430e7137f96cad1609c7228fd6f1c
  output: |
    1 5 8 6 3 7 2 4
    1 6 8 3 7 4 2 5
    2 6 8 3 1 4 7 5
    3 5 8 4 1 7 2 6
    3 6 8 1 4 7 5 2
    3 6 8 1 5 7 2 4
    3 6 8 2 4 1 7 5
    4 2 8 5 7 1 3 6
    4 2 8 6 1 3 5 7
    4 6 8 2 7 1 3 5
    4 6 8 3 1 7 5 2
    5 1 8 4 2 7 3 6
    5 1 8 6 3 7 2 4
    5 2 8 1 4 7 3 6
    5 3 8 4 7 1 6 2
    7 3 8 2 5 1 6 4
- test: n8-r4-c1
  input: c5910645364f918ed538703b18d7e34b
  output: |
    2 5 7 1 3 8 6 4
    2 8 6 1 3 5 7 4
    3 5 7 1 4 2 8 6
    3 6 4 1 8 5 7 2
    3 6 8 1 4 7 5 2
    3 6 8 1 5 7 2 4
    5 2 6 1 7 4 8 3
    5 2 8 1 4 7 3 6
    5 7 4 1 3 8 6 2
    5 8 4 1 3 6 2 7
    5 8 4 1 7 2 6 3
    6 2 7 1 3 5 8 4
    6 2 7 1 4 8 5 3
    6 4 7 1 3 5 2 8
    6 4 7 1 8 2 5 3
    7 2 4 1 8 5 3 6
    7 5 3 1 6 8 2 4
    8 2 4 1 7 5 3 6
- test: n8-r4-c2
  input: c9cf3ccae80874bc2dd14e34497e7519
  output: |
    3 6 4 2 8 5 7 1
    3 6 8 2 4 1 7 5
    4 6 8 2 7 1 3 5
    4 7 5 2 6 1 3 8
    6 1 5 2 8 3 7 4
    6 3 7 2 4 8 1 5
    6 3 7 2 8 5 1 4
    7 3 8 2 5 1 6 4
- test: n8-r4-c3
  input: 4e3844295046abfc45f9a74116f6be01
  output: |
    1 6 8 3 7 4 2 5
    2 6 8 3 1 4 7 5
    4 2 7 3 6 8 1 5
    4 2 7 3 6 8 5 1
    4 6 8 3 1 7 5 2
    4 7 5 3 1 6 8 2
    4 8 1 3 6 2 7 5
    4 8 5 3 1 7 2 6
    5 7 1 3 8 6 4 2
    7 2 6 3 1 4 8 5
    8 2 5 3 1 7 4 6
    8 4 1 3 6 2 7 5
- test: n8-r4-c4
  input: 56a415693d522a29a7431913dba4e093
  output: |
    2 5 7 4 1 8 6 3
    3 5 8 4 1 7 2 6
    5 1 8 4 2 7 3 6
    5 3 8 4 7 1 6 2
    5 7 1 4 2 8 6 3
    5 7 2 4 8 1 3 6
    6 3 7 4 1 8 2 5
    6 8 2 4 1 7 5 3
- test: n8-r4-c5
  input: afbcb8f56e12cbff085f96fb27442542
  output: |
    3 1 7 5 8 2 4 6
    3 6 2 5 8 1 7 4
    4 2 7 5 1 8 6 3
    4 2 8 5 7 1 3 6
    4 6 1 5 2 8 3 7
    4 8 1 5 7 2 6 3
    6 4 1 5 8 2 7 3
    7 4 2 5 8 1 3 6
- test: n8-r4-c6
  input: 62995c19a7f9604de7aaa41213b40635
  output: |
    1 5 8 6 3 7 2 4
    1 7 4 6 8 2 5 3
    2 7 3 6 8 5 1 4
    4 2 8 6 1 3 5 7
    5 1 4 6 8 2 7 3
    5 1 8 6 3 7 2 4
    5 2 4 6 8 3 1 7
    5 3 1 6 8 2 4 7
    5 7 2 6 3 1 4 8
    5 7 2 6 3 1 8 4
    7 3 1 6 8 5 2 4
    8 3 1 6 2 5 7 4
- test: n8-r4-c7
  input: d20925997891c1012ba99977f533b29b
  output: |
    2 6 1 7 4 8 3 5
    3 6 2 7 1 4 8 5
    3 6 2 7 5 1 8 4
    3 8 4 7 1 6 2 5
    5 2 4 7 3 8 6 1
    5 3 1 7 2 8 6 4
    6 3 1 7 5 8 2 4
    6 3 5 7 1 4 2 8
- test: n8-r4-c8
  input: e619bab12175e70593016811f41710b7
  output: |
    1 7 5 8 2 4 6 3
    2 4 6 8 3 1 7 5
    2 7 5 8 1 4 6 3
    3 5 2 8 1 7 4 6
    3 5 2 8 6 4 7 1
    3 7 2 8 5 1 4 6
    3 7 2 8 6 4 1 5
    4 1 5 8 2 7 3 6
    4 1 5 8 6 3 7 2
    4 2 5 8 6 1 3 7
    4 7 1 8 5 2 6 3
    4 7 3 8 2 5 1 6
    6 3 1 8 4 2 7 5
    6 3 1 8 5 2 4 7
    6 3 5 8 1 4 2 7
    6 4 2 8 5 7 1 3
    7 1 3 8 6 4 2 5
    7 4 2 8 6 1 3 5
- test: n8-r5-c1
  input: b5ff066261a4362c05c91a83e61eae0a
  output: |
    2 5 7 4 1 8 6 3
    2 6 8 3 1 4 7 5
    2 7 5 8 1 4 6 3
    3 5 2 8 1 7 4 6
    3 5 8 4 1 7 2 6
    3 6 2 7 1 4 8 5
    3 8 4 7 1 6 2 5
    4 2 7 5 1 8 6 3
    4 2 8 6 1 3 5 7
    4 6 8 3 1 7 5 2
    4 7 5 3 1 6 8 2
    4 8 5 3 1 7 2 6
    6 3 5 7 1 4 2 8
    6 3 5 8 1 4 2 7
    6 3 7 4 1 8 2 5
    6 8 2 4 1 7 5 3
    7 2 6 3 1 4 8 5
    8 2 5 3 1 7 4 6
- test: n8-r5-c2
  input: f83a04e0ef581b539e5b2db7c8a44831
  output: |
    1 7 5 8 2 4 6 3
    4 1 5 8 2 7 3 6
    4 6 1 5 2 8 3 7
    4 7 3 8 2 5 1 6
    5 1 8 4 2 7 3 6
    5 3 1 7 2 8 6 4
    5 7 1 4 2 8 6 3
    8 3 1 6 2 5 7 4
- test: n8-r5-c3
  input: b6329b25b38a6e3b2991e7884f59af49
  output: |
    1 5 8 6 3 7 2 4
    2 4 6 8 3 1 7 5
    2 5 7 1 3 8 6 4
    2 8 6 1 3 5 7 4
    5 1 8 6 3 7 2 4
    5 2 4 7 3 8 6 1
    5 7 2 6 3 1 4 8
    5 7 2 6 3 1 8 4
    5 7 4 1 3 8 6 2
    5 8 4 1 3 6 2 7
    6 2 7 1 3 5 8 4
    6 4 7 1 3 5 2 8
- test: n8-r5-c4
  input: 6ad66531ccceca8ba0abdd95487bfa65
  output: |
    2 6 1 7 4 8 3 5
    3 5 7 1 4 2 8 6
    3 6 8 1 4 7 5 2
    3 6 8 2 4 1 7 5
    5 2 8 1 4 7 3 6
    6 2 7 1 4 8 5 3
    6 3 1 8 4 2 7 5
    6 3 7 2 4 8 1 5
- test: n8-r5-c5
  input: a9d7c8a0f9d4befd6a4880cec8504a2e
  output: |
    3 6 2 7 5 1 8 4
    3 6 8 1 5 7 2 4
    3 7 2 8 5 1 4 6
    4 7 1 8 5 2 6 3
    6 3 1 7 5 8 2 4
    6 3 1 8 5 2 4 7
    6 4 2 8 5 7 1 3
    7 3 8 2 5 1 6 4
- test: n8-r5-c6
  input: e046325b11d042010c164e9acfefb5b8
  output: |
    3 5 2 8 6 4 7 1
    3 7 2 8 6 4 1 5
    4 1 5 8 6 3 7 2
    4 2 5 8 6 1 3 7
    4 2 7 3 6 8 1 5
    4 2 7 3 6 8 5 1
    4 7 5 2 6 1 3 8
    4 8 1 3 6 2 7 5
    7 1 3 8 6 4 2 5
    7 4 2 8 6 1 3 5
    7 5 3 1 6 8 2 4
    8 4 1 3 6 2 7 5
- test: n8-r5-c7
  input: 317e75bbd42c576b62a554ecb88f2198
  output: |
    1 6 8 3 7 4 2 5
    4 2 8 5 7 1 3 6
    4 6 8 2 7 1 3 5
    4 8 1 5 7 2 6 3
    5 2 6 1 7 4 8 3
    5 3 8 4 7 1 6 2
    5 8 4 1 7 2 6 3
    8 2 4 1 7 5 3 6
- test: n8-r5-c8
  input: d36340047d4471cec8aa9c3939d80a0f
  output: |
    1 7 4 6 8 2 5 3
    2 7 3 6 8 5 1 4
    3 1 7 5 8 2 4 6
    3 6 2 5 8 1 7 4
    3 6 4 1 8 5 7 2
    3 6 4 2 8 5 7 1
    5 1 4 6 8 2 7 3
    5 2 4 6 8 3 1 7
    5 3 1 6 8 2 4 7
    5 7 1 3 8 6 4 2
    5 7 2 4 8 1 3 6
    6 1 5 2 8 3 7 4
    6 3 7 2 8 5 1 4
    6 4 1 5 8 2 7 3
    6 4 7 1 8 2 5 3
    7 2 4 1 8 5 3 6
    7 3 1 6 8 5 2 4
    7 4 2 5 8 1 3 6
- test: n8-r6-c1
  input: d2c4dbeb2af53f6e592916c7341c567d
  output: |
    2 4 6 8 3 1 7 5
    3 6 2 5 8 1 7 4
    3 6 2 7 5 1 8 4
    3 6 8 2 4 1 7 5
    3 7 2 8 5 1 4 6
    4 2 5 8 6 1 3 7
    4 2 8 5 7 1 3 6
    4 6 8 2 7 1 3 5
    4 7 5 2 6 1 3 8
    5 3 8 4 7 1 6 2
    5 7 2 4 8 1 3 6
    5 7 2 6 3 1 4 8
    5 7 2 6 3 1 8 4
    7 3 8 2 5 1 6 4
    7 4 2 5 8 1 3 6
    7 4 2 8 6 1 3 5
- test: n8-r6-c2
  input: cf315f965476de4e298e10b280cb3a73
  output: |
    1 7 4 6 8 2 5 3
    3 1 7 5 8 2 4 6
    3 5 7 1 4 2 8 6
    4 7 1 8 5 2 6 3
    4 8 1 3 6 2 7 5
    4 8 1 5 7 2 6 3
    5 1 4 6 8 2 7 3
    5 3 1 6 8 2 4 7
    5 8 4 1 7 2 6 3
    6 3 1 8 4 2 7 5
    6 3 1 8 5 2 4 7
    6 4 1 5 8 2 7 3
    6 4 7 1 8 2 5 3
    8 4 1 3 6 2 7 5
- test: n8-r6-c3
  input: fc663620c01f428fa99bea05c8a1a325
  output: |
    4 1 5 8 6 3 7 2
    4 2 8 6 1 3 5 7
    5 2 4 6 8 3 1 7
    6 1 5 2 8 3 7 4
- test: n8-r6-c4
  input: bc570d88f71e49c33ebb3facc1f1254c
  output: |
    1 6 8 3 7 4 2 5
    1 7 5 8 2 4 6 3
    2 6 8 3 1 4 7 5
    2 7 5 8 1 4 6 3
    3 5 2 8 6 4 7 1
    3 6 2 7 1 4 8 5
    3 7 2 8 6 4 1 5
    5 2 6 1 7 4 8 3
    6 3 5 7 1 4 2 8
    6 3 5 8 1 4 2 7
    7 1 3 8 6 4 2 5
    7 2 6 3 1 4 8 5
- test: n8-r6-c5
  input: 244df7620691c0f2d761987ea5109700
  output: |
    2 7 3 6 8 5 1 4
    2 8 6 1 3 5 7 4
    3 6 4 1 8 5 7 2
    3 6 4 2 8 5 7 1
    4 7 3 8 2 5 1 6
    6 2 7 1 3 5 8 4
    6 3 7 2 8 5 1 4
    6 4 7 1 3 5 2 8
    7 2 4 1 8 5 3 6
    7 3 1 6 8 5 2 4
    8 2 4 1 7 5 3 6
    8 3 1 6 2 5 7 4
- test: n8-r6-c6
  input: a5396fb610ac93dc2860976fa9ab3453
  output: |
    3 8 4 7 1 6 2 5
    4 7 5 3 1 6 8 2
    5 7 1 3 8 6 4 2
    5 8 4 1 3 6 2 7
- test: n8-r6-c7
  input: 10b0c07cabf731c4169c7240dfb1d493
  output: |
    1 5 8 6 3 7 2 4
    3 5 2 8 1 7 4 6
    3 5 8 4 1 7 2 6
    3 6 8 1 4 7 5 2
    3 6 8 1 5 7 2 4
    4 1 5 8 2 7 3 6
    4 6 8 3 1 7 5 2
    4 8 5 3 1 7 2 6
    5 1 8 4 2 7 3 6
    5 1 8 6 3 7 2 4
    5 2 8 1 4 7 3 6
    6 4 2 8 5 7 1 3
    6 8 2 4 1 7 5 3
    8 2 5 3 1 7 4 6
- test: n8-r6-c8
  input: 07382cb54e52d3dba76e39738a3d249c
  output: |
    2 5 7 1 3 8 6 4
    2 5 7 4 1 8 6 3
    2 6 1 7 4 8 3 5
    4 2 7 3 6 8 1 5
    4 2 7 3 6 8 5 1
    4 2 7 5 1 8 6 3
    4 6 1 5 2 8 3 7
    5 2 4 7 3 8 6 1
    5 3 1 7 2 8 6 4
    5 7 1 4 2 8 6 3
    5 7 4 1 3 8 6 2
    6 2 7 1 4 8 5 3
    6 3 1 7 5 8 2 4
    6 3 7 2 4 8 1 5
    6 3 7 4 1 8 2 5
    7 5 3 1 6 8 2 4
- test: n8-r7-c1
  input: 0f3f29a766f771b30584153062545fe9
  output: |
    2 7 3 6 8 5 1 4
    3 7 2 8 6 4 1 5
    4 2 7 3 6 8 1 5
    4 7 3 8 2 5 1 6
    5 2 4 6 8 3 1 7
    6 3 7 2 4 8 1 5
    6 3 7 2 8 5 1 4
    6 4 2 8 5 7 1 3
- test: n8-r7-c2
  input: b306f8835e92b43dd3160e1b54048f48
  output: |
    1 5 8 6 3 7 2 4
    1 6 8 3 7 4 2 5
    3 5 8 4 1 7 2 6
    3 6 8 1 5 7 2 4
    3 8 4 7 1 6 2 5
    4 8 5 3 1 7 2 6
    5 1 8 6 3 7 2 4
    5 8 4 1 3 6 2 7
    6 3 1 7 5 8 2 4
    6 3 5 7 1 4 2 8
    6 3 5 8 1 4 2 7
    6 3 7 4 1 8 2 5
    6 4 7 1 3 5 2 8
    7 1 3 8 6 4 2 5
    7 3 1 6 8 5 2 4
    7 5 3 1 6 8 2 4
- test: n8-r7-c3
  input: edf13e79090fa8a9d89db9ed1cc23bac
  output: |
    2 6 1 7 4 8 3 5
    4 1 5 8 2 7 3 6
    4 2 5 8 6 1 3 7
    4 2 8 5 7 1 3 6
    4 6 1 5 2 8 3 7
    4 6 8 2 7 1 3 5
    4 7 5 2 6 1 3 8
    5 1 8 4 2 7 3 6
    5 2 8 1 4 7 3 6
    5 7 2 4 8 1 3 6
    7 2 4 1 8 5 3 6
    7 4 2 5 8 1 3 6
    7 4 2 8 6 1 3 5
    8 2 4 1 7 5 3 6
- test: n8-r7-c4
  input: e9a0d7986c822a4a263c01ccc6a479af
  output: |
    3 1 7 5 8 2 4 6
    3 5 2 8 1 7 4 6
    3 7 2 8 5 1 4 6
    5 3 1 6 8 2 4 7
    5 7 1 3 8 6 4 2
    5 7 2 6 3 1 4 8
    6 3 1 8 5 2 4 7
    8 2 5 3 1 7 4 6
- test: n8-r7-c5
  input: 752c882baa94372659d60348b8417276
  output: |
    1 7 4 6 8 2 5 3
    3 6 8 1 4 7 5 2
    4 2 7 3 6 8 5 1
    4 2 8 6 1 3 5 7
    4 6 8 3 1 7 5 2
    6 2 7 1 4 8 5 3
    6 4 7 1 8 2 5 3
    6 8 2 4 1 7 5 3
- test: n8-r7-c6
  input: 3a944a1de6131de7fdc7ace7cd77322b
  output: |
    1 7 5 8 2 4 6 3
    2 5 7 1 3 8 6 4
    2 5 7 4 1 8 6 3
    2 7 5 8 1 4 6 3
    4 2 7 5 1 8 6 3
    4 7 1 8 5 2 6 3
    4 8 1 5 7 2 6 3
    5 2 4 7 3 8 6 1
    5 3 1 7 2 8 6 4
    5 3 8 4 7 1 6 2
    5 7 1 4 2 8 6 3
    5 7 4 1 3 8 6 2
    5 8 4 1 7 2 6 3
    7 3 8 2 5 1 6 4
- test: n8-r7-c7
  input: dbd3e4b77ce121a5e2eca9939c208813
  output: |
    2 4 6 8 3 1 7 5
    2 6 8 3 1 4 7 5
    2 8 6 1 3 5 7 4
    3 5 2 8 6 4 7 1
    3 6 2 5 8 1 7 4
    3 6 4 1 8 5 7 2
    3 6 4 2 8 5 7 1
    3 6 8 2 4 1 7 5
    4 1 5 8 6 3 7 2
    4 8 1 3 6 2 7 5
    5 1 4 6 8 2 7 3
    6 1 5 2 8 3 7 4
    6 3 1 8 4 2 7 5
    6 4 1 5 8 2 7 3
    8 3 1 6 2 5 7 4
    8 4 1 3 6 2 7 5
- test: n8-r7-c8
  input: e55a6d586aeb7aa832456654e9ea666a
  output: |
    3 5 7 1 4 2 8 6
    3 6 2 7 1 4 8 5
    3 6 2 7 5 1 8 4
    4 7 5 3 1 6 8 2
    5 2 6 1 7 4 8 3
    5 7 2 6 3 1 8 4
    6 2 7 1 3 5 8 4
    7 2 6 3 1 4 8 5
- test: n8-r8-c1
  input: b764fadb5c4bc3937d239f4ab40e4c12
  output: |
    3 5 2 8 6 4 7 1
    3 6 4 2 8 5 7 1
    4 2 7 3 6 8 5 1
    5 2 4 7 3 8 6 1
- test: n8-r8-c2
  input: 021e3c578ae6285760fb333f0d2887fa
  output: |
    3 6 4 1 8 5 7 2
    3 6 8 1 4 7 5 2
    4 1 5 8 6 3 7 2
    4 6 8 3 1 7 5 2
    4 7 5 3 1 6 8 2
    5 3 8 4 7 1 6 2
    5 7 1 3 8 6 4 2
    5 7 4 1 3 8 6 2
- test: n8-r8-c3
  input: c3e558f6d5259640e5af9dd18920ce9c
  output: |
    1 7 4 6 8 2 5 3
    1 7 5 8 2 4 6 3
    2 5 7 4 1 8 6 3
    2 7 5 8 1 4 6 3
    4 2 7 5 1 8 6 3
    4 7 1 8 5 2 6 3
    4 8 1 5 7 2 6 3
    5 1 4 6 8 2 7 3
    5 2 6 1 7 4 8 3
    5 7 1 4 2 8 6 3
    5 8 4 1 7 2 6 3
    6 2 7 1 4 8 5 3
    6 4 1 5 8 2 7 3
    6 4 2 8 5 7 1 3
    6 4 7 1 8 2 5 3
    6 8 2 4 1 7 5 3
- test: n8-r8-c4
  input: 650d24904b5ae4aab3ef7c4f824cab03
  output: |
    1 5 8 6 3 7 2 4
    2 5 7 1 3 8 6 4
    2 7 3 6 8 5 1 4
    2 8 6 1 3 5 7 4
    3 6 2 5 8 1 7 4
    3 6 2 7 5 1 8 4
    3 6 8 1 5 7 2 4
    5 1 8 6 3 7 2 4
    5 3 1 7 2 8 6 4
    5 7 2 6 3 1 8 4
    6 1 5 2 8 3 7 4
    6 2 7 1 3 5 8 4
    6 3 1 7 5 8 2 4
    6 3 7 2 8 5 1 4
    7 3 1 6 8 5 2 4
    7 3 8 2 5 1 6 4
    7 5 3 1 6 8 2 4
    8 3 1 6 2 5 7 4
- test: n8-r8-c5
  input: 0ed08107d654c75c45e497ac8293bea0
  output: |
    1 6 8 3 7 4 2 5
    2 4 6 8 3 1 7 5
    2 6 1 7 4 8 3 5
    2 6 8 3 1 4 7 5
    3 6 2 7 1 4 8 5
    3 6 8 2 4 1 7 5
    3 7 2 8 6 4 1 5
    3 8 4 7 1 6 2 5
    4 2 7 3 6 8 1 5
    4 6 8 2 7 1 3 5
    4 8 1 3 6 2 7 5
    6 3 1 8 4 2 7 5
    6 3 7 2 4 8 1 5
    6 3 7 4 1 8 2 5
    7 1 3 8 6 4 2 5
    7 2 6 3 1 4 8 5
    7 4 2 8 6 1 3 5
    8 4 1 3 6 2 7 5
- test: n8-r8-c6
  input: 719a89e0c89ce07ace8efc63f75d138b
  output: |
    3 1 7 5 8 2 4 6
    3 5 2 8 1 7 4 6
    3 5 7 1 4 2 8 6
    3 5 8 4 1 7 2 6
    3 7 2 8 5 1 4 6
    4 1 5 8 2 7 3 6
    4 2 8 5 7 1 3 6
    4 7 3 8 2 5 1 6
    4 8 5 3 1 7 2 6
    5 1 8 4 2 7 3 6
    5 2 8 1 4 7 3 6
    5 7 2 4 8 1 3 6
    7 2 4 1 8 5 3 6
    7 4 2 5 8 1 3 6
    8 2 4 1 7 5 3 6
    8 2 5 3 1 7 4 6
- test: n8-r8-c7
  input: aeb2bc4eb8c9b8d75949acffc18397c8
  output: |
    4 2 5 8 6 1 3 7
    4 2 8 6 1 3 5 7
    4 6 1 5 2 8 3 7
    5 2 4 6 8 3 1 7
    5 3 1 6 8 2 4 7
    5 8 4 1 3 6 2 7
    6 3 1 8 5 2 4 7
    6 3 5 8 1 4 2 7
- test: n8-r8-c8
  input: 818e1977f06dc67eae950e2f9da820df
  output: |
    4 7 5 2 6 1 3 8
    5 7 2 6 3 1 4 8
    6 3 5 7 1 4 2 8
    6 4 7 1 3 5 2 8
