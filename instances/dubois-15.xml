<instance format="XCSP3" type="CSP">
  <variables>
    <array id="x" size="[45]"> 0..1 </array>
  </variables>
  <constraints>
    <group>
    <extension>
      <list> %... </list>
      <supports> (0,0,1)(0,1,0)(1,0,0)(1,1,1) </supports>
    </extension>
    <args> x[28] x[29] x[0] </args>
    <args> x[0] x[30] x[1] </args>
    <args> x[1] x[31] x[2] </args>
    <args> x[2] x[32] x[3] </args>
    <args> x[3] x[33] x[4] </args>
    <args> x[4] x[34] x[5] </args>
    <args> x[5] x[35] x[6] </args>
    <args> x[6] x[36] x[7] </args>
    <args> x[7] x[37] x[8] </args>
    <args> x[8] x[38] x[9] </args>
    <args> x[9] x[39] x[10] </args>
    <args> x[10] x[40] x[11] </args>
    <args> x[11] x[41] x[12] </args>
    <args> x[12] x[42] x[13] </args>
    <args> x[13] x[43] x[44] </args>
    <args> x[14] x[43] x[44] </args>
    <args> x[15] x[42] x[14] </args>
    <args> x[16] x[41] x[15] </args>
    <args> x[17] x[40] x[16] </args>
    <args> x[18] x[39] x[17] </args>
    <args> x[19] x[38] x[18] </args>
    <args> x[20] x[37] x[19] </args>
    <args> x[21] x[36] x[20] </args>
    <args> x[22] x[35] x[21] </args>
    <args> x[23] x[34] x[22] </args>
    <args> x[24] x[33] x[23] </args>
    <args> x[25] x[32] x[24] </args>
    <args> x[26] x[31] x[25] </args>
    <args> x[27] x[30] x[26] </args>
    </group>
    <extension>
      <list> x[28] x[29] x[27] </list>
      <supports> (0,0,0)(0,1,1)(1,0,1)(1,1,0) </supports>
    </extension>
  </constraints>
</instance>
