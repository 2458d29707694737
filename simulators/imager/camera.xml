<?xml version="1.0" encoding="utf-8"?>
<!-- The simulated camera's features. They are spread over many kinds of node on purpose. -->
<RegisterDescription ModelName="Simulated" VendorName="spectrad" SchemaMajorVersion="1" SchemaMinorVersion="1"
    xmlns="http://www.genicam.org/GenApi/Version_1_1">
  <Group Comment="Picture">
    <Integer Name="Width"><pValue>WidthRegister</pValue><Min>1</Min><Max>65536</Max></Integer>
    <Integer Name="Height"><pValue>HeightRegister</pValue><Min>1</Min><Max>65536</Max></Integer>
    <IntReg Name="WidthRegister">
      <Address>0xA000</Address><Length>4</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Endianess>BigEndian</Endianess>
    </IntReg>
    <IntReg Name="HeightRegister">
      <Address>4</Address><pAddress>Base</pAddress>
      <Length>4</Length><AccessMode>RO</AccessMode><pPort>Device</pPort><Endianess>BigEndian</Endianess>
    </IntReg>
    <IntSwissKnife Name="Base"><Formula>0xA &lt;&lt; 12</Formula></IntSwissKnife>
    <Enumeration Name="PixelFormat">
      <EnumEntry Name="Mono8"><Value>0x01080001</Value></EnumEntry>
      <EnumEntry Name="Mono12"><Value>0x01100005</Value></EnumEntry>
      <EnumEntry Name="Mono12Packed"><Value>0x010C0006</Value></EnumEntry>
      <EnumEntry Name="BayerRG8"><Value>0x01080009</Value></EnumEntry>
      <pValue>FormatRegister</pValue>
    </Enumeration>
    <IntReg Name="FormatRegister">
      <Address>0xA008</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Endianess>BigEndian</Endianess>
    </IntReg>
  </Group>
  <Group Comment="Exposure">
    <Float Name="Gain"><Value>6</Value><Min>0</Min><Max>24</Max></Float>
    <Converter Name="ExposureTime">
      <FormulaTo>FROM / 2</FormulaTo><FormulaFrom>TO * 2</FormulaFrom><pValue>ExposureLines</pValue>
    </Converter>
    <Integer Name="ExposureLines"><pValue>LinesRegister</pValue><Min>10</Min><Max>15000000</Max></Integer>
    <IntReg Name="LinesRegister">
      <Address>0xA00C</Address><Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Endianess>BigEndian</Endianess>
    </IntReg>
  </Group>
  <Group Comment="Acquisition">
    <Enumeration Name="TriggerSelector"><EnumEntry Name="FrameStart"><Value>0</Value></EnumEntry><Value>0</Value></Enumeration>
    <Enumeration Name="TriggerMode">
      <EnumEntry Name="Off"><Value>0</Value></EnumEntry><EnumEntry Name="On"><Value>1</Value></EnumEntry><pValue>TriggerOn</pValue>
    </Enumeration>
    <Enumeration Name="TriggerSource">
      <EnumEntry Name="Line1"><Value>1</Value></EnumEntry><EnumEntry Name="Software"><Value>7</Value></EnumEntry><pValue>TriggerFrom</pValue>
    </Enumeration>
    <StructReg Comment="Trigger">
      <Address>0xA010</Address><pIndex Offset="0x40">TriggerSelector</pIndex>
      <Length>4</Length><AccessMode>RW</AccessMode><pPort>Device</pPort><Endianess>BigEndian</Endianess>
      <StructEntry Name="TriggerOn"><Bit>0</Bit></StructEntry>
      <StructEntry Name="TriggerFrom"><LSB>31</LSB><MSB>28</MSB></StructEntry>
    </StructReg>
    <Command Name="TriggerSoftware"><pValue>FireRegister</pValue><CommandValue>1</CommandValue></Command>
    <IntReg Name="FireRegister">
      <Address>0xA014</Address><Length>4</Length><AccessMode>WO</AccessMode><pPort>Device</pPort><Endianess>BigEndian</Endianess>
    </IntReg>
    <Command Name="AcquisitionStart"><pValue>RunRegister</pValue><CommandValue>1</CommandValue></Command>
    <Command Name="AcquisitionStop"><pValue>RunRegister</pValue><CommandValue>0</CommandValue></Command>
    <IntReg Name="RunRegister">
      <Address>0xA018</Address><Length>4</Length><AccessMode>WO</AccessMode><pPort>Device</pPort><Endianess>BigEndian</Endianess>
    </IntReg>
    <Integer Name="TLParamsLocked"><Value>0</Value></Integer>
  </Group>
  <Port Name="Device"/>
</RegisterDescription>
