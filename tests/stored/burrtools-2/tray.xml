<?xml version="1.0"?>
<puzzle version="2">
 <gridType type="0"/>
 <colors><color red="200" green="40" blue="40"/></colors>
 <shapes>
  <voxel x="3" y="2" z="1" type="0">#1#1###+</voxel>
  <voxel x="1" y="1" z="3" name="Tom &amp; Jo" type="0">_##</voxel>
  <voxel x="1" y="1" z="1" type="0">#1</voxel>
 </shapes>
 <problems>
  <problem name="Tray" maxHoles="0">
   <shapes><shape id="1" count="2"/><shape id="2" min="0" max="2"/></shapes>
   <result id="0"/>
   <bitmap><pair piece="0" result="0"/></bitmap>
  </problem>
 </problems>
</puzzle>
