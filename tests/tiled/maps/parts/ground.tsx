<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="ground" tilewidth="16" tileheight="16" spacing="2" margin="1" tilecount="8" columns="4">
 <image source="ground.png" width="72" height="36"/>
 <tile id="1" type="spike">
  <properties>
   <property name="damage" type="int" value="1"/>
   <property name="sound" value="ouch"/>
   <property name="speed" type="float" value="0.5"/>
  </properties>
  <objectgroup draworder="index">
   <object id="1" x="1" y="10" width="4" height="6"/>
  </objectgroup>
 </tile>
 <tile id="5" class="water">
  <animation>
   <frame tileid="5" duration="250"/>
   <frame tileid="6" duration="125"/>
  </animation>
 </tile>
</tileset>
