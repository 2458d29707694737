package table

import (
	"fmt"
	"strings"
	"testing"
)

// The files are made up, and laid out as each program's own.
var exported = []struct{ text, want string }{
	// Spectral Evolution
	{
		"Version: 2.3\nMeasurement: REFLECTANCE\nChannels: 2\nData:\n" +
			"Chan.#\tWvl\tRad. (Ref.)\tRad. (Target)\tTgt./Ref. %\tReflect. %\n0\t350.0\t9\t3\t33\t32\n1\t351.0\t8\t4\t50\t49\n",
		"[350 351]nmreflectance% |  [32 49]",
	},
	{
		"Version: 2.2\nData:\nWvl\tIrrad. (Ref.)\tIrrad. (Target)\tTgt./Ref. %\n350,0\t9,1\t3,5\t33,5\n351,0\t8,1\t4,5\t50,5\n",
		"[350 351]nmreflectance% |  [33.5 50.5]",
	},
	{
		"Measurement: DIRECT_ENERGY\nData:\nWvl\tNorm. DN (Ref.)\tNorm. DN (Target)\n350.0\t9\t3\n351.0\t8\t4\n",
		"[350 351]nmcounts |  [3 4]",
	},
	{"Data:\nWvl\tRad. (Target)\n350.0\t3\n351.0\t4\n", "[350 351]nmother |  [3 4]"},
	// Spectra Vista, where the second detector starts below the end of the first
	{
		"/*** Spectra Vista SIG Data ***/\ncomm= \"5 leaves\ndata= \n960 9 1 11\n965 9 1 12\n970 9 1 13\n980 9 1 14\n975 9 1 15\n" +
			"985 9 1 16\n",
		"[960 965 970 975 985]nmreflectance% |  [11 12 13 15 16]",
	},
	// Avantes
	{
		"12 3\nData measured with spectrometer name: 1\x00\x00\nWave   ;Dark     ;Ref      ;Sample   ;Absorbance\n" +
			"[nm]   ;[counts] ;[counts] ;[counts] ;[A.U.] \n299,87;3,4;6429,1;124,99;1,89\n300,16;-18,8;6876,0;178,64;2,86\n",
		"[299.87 300.16]nmabsorbance |  [1.89 2.86]",
	},
	{
		"Data measured with spectrometer [name]: 1\nWave;Sample;Dark;Reference;Scope Corrected for Dark\n" +
			"[nm];[counts];[counts];[counts]\n\n400.1;10;2;0;8\n400.2;20;3;0;17\n",
		"[400.1 400.2]nmcounts |  [8 17]",
	},
	{
		"Data measured with spectrometer [name]: 1\nWave;Sample;Dark;Reference\n[nm];[counts];[counts];[counts]\n400.1;10;2;0\n" +
			"400.2;20;3;0\n",
		"[400.1 400.2]nmcounts |  [10 20]",
	},
	{
		"Data measured with spectrometer [name]: 1\nWave;Sample;Dark;Reference;Scope\n[nm];[counts];[counts];[counts]\n" +
			"400.1;10;2;0\n400.2;20;3;0\n",
		"[400.1 400.2]nmcounts |  [10 20]",
	},
	{
		"Data measured with spectrometer name: 1\nWave ,Dark ,Ref ,Sample ,Absolute Irradiance ,Photon Counts\n" +
			"[nm] ,[counts] ,[counts] ,[counts] ,[\xb5Watt/cm\xb2/nm] ,[\xb5Mol/s/m\xb2/nm]\n214.5,0,95,520,17.9,0.3\n" +
			"215,0,95,521,18,0.4\n",
		"[214.5 215]nmother |  [17.9 18]",
	},
	{"Wave   ;Transmittance\n[nm]   ;[%]\n300.1;5\n300.2;6\n", "[300.1 300.2]nmtransmittance% |  [5 6]"},
	// Ocean
	{
		"Data from a.txt Node\n\nXAxis mode: Wavelengths\nNumber of Pixels in Spectrum: 2\n>>>>>Begin Spectral Data<<<<<\n" +
			"3.4539E2\t2.3E0\n3.4561E2\tNaN\n",
		"[345.39 345.61]nm |  [2.3 NaN]",
	},
	{"XAxis mode: Wavenumbers\n>>>>>Begin Spectral Data<<<<<\n9000\t2\n8990\t-∞\n", "[9000 8990]cm-1 |  [2 NaN]"},
	{
		"Espectr\xf3metros: 1\n>>>>> Comienza Data<<<<< Espectral\n178,23\t401,471\n178,61\t-1,154\n>>>>> Data<<<<< Extremo\n",
		"[178.23 178.61]nm |  [401.471 -1.154]",
	},
	{
		"Jaz Absolute Irradiance File\n>>>>>Begin Processed Spectral Data<<<<<\nW\tD\tS\tP\n191\t1\t2\t3\n192\t1\t2\t4\n",
		"[191 192]nmother |  [3 4]",
	},
	// JASCO, NIRscan, ViewSpec, ENVI
	{
		"TITLE;\nXUNITS;1/CM\nYUNITS;TRANSMITTANCE\nXYDATA\n649,9;95,8\n650,9;95,9\n\n##### Extended Information\nGain;2\n",
		"[649.9 650.9]cm-1transmittance |  [95.8 95.9]",
	},
	{
		"Method:,Column 1\nWavelength (nm),Absorbance (AU),Reference Signal (unitless),Sample Signal (unitless)\n" +
			"901.1,0.2,500,300\n905.1,Infinity,510,0\n***End of Scan Data***\nMoisture,12\n",
		"[901.1 905.1]nmabsorbance |  [0.2 NaN]",
	},
	{
		"Text conversion of header file a.asd\nSpectrum file is reflectance data\nText conversion of header file b.asd\n" +
			"Spectrum file is reflectance data\nWavelength\ta.asd\tb.asd\n350\t0.1\t0.3\n351\t0.2\t0.4\n",
		"[350 351]nmreflectance | a.asd [0.1 0.2] | b.asd [0.3 0.4]",
	},
	{
		"ENVI ASCII Plot File [x]\nColumn 1: Wavelength\nColumn 2: X:4 Y:7~~1\n  400.0  0.1\n  410.0  0.2\n",
		"[400 410]nm | X:4 Y:7 [0.1 0.2]",
	},
	{"New ASD spectrum file\nSpectrum file is raw data\nWavelength\ta\n350\t900\n351\t950\n", "[350 351]nmcounts | a [900 950]"},
	{
		"New ASD spectrum file\nSpectrum file is raw data\nWavelength\ta\n350\t\n351\t0.5\n352\t0.6\n",
		"[350 351 352]nm | a [NaN 0.5 0.6]",
	},
	{
		"\"***Scan Data***\"\n\"Wavelength (nm)\",\"Reflectance (AU)\"\n\"901\",\"0.2\"\n\"905\",\"0.3\"\n",
		"[901 905]nmreflectance |  [0.2 0.3]",
	},
	// Other programs, by their keys and headings alone
	{"Lot,7,dry,ground\nnm,Dark,Sample,Reflectance\n400,1,2,0.3\n401,1,2,0.5\n", "[400 401]nmreflectance |  [0.3 0.5]"},
	{"# Wavelength (um) Reflectance (%)\n0.4 -1.23e34\n0.5 6\n", "[400 500]nmreflectance% |  [NaN 6]"},
	{"Time1=47ms\nReflectance\nAvg1: 8.7\n280.1\t13\n280.3\t14\n", "[280.1 280.3]reflectance |  [13 14]"},
	{"# X Units: micrometers\n# Y Units: Reflectance (percent)\n0.4 5\n0.5 6\n", "[400 500]nmreflectance% |  [5 6]"},
	{"Data mode:\t%T\nnm\tleaf\n400\t5\n401\t6\n", "[400 401]nmtransmittance% | leaf [5 6]"},
	{"Wavelength,DN_white,DN_target,Reflectance\n400,9,3,0.3\n401,8,4,0.5\n", "[400 401]nmreflectance |  [0.3 0.5]"},
	{"Wavelength,Reflectance,Standard deviation\n400,0.3,0.01\n401,0.5,0.01\n", "[400 401]nmreflectance |  [0.3 0.5]"},
	{"nm,Sample,Reference\n400,0.3,0.9\n401,0.5,0.8\n", "[400 401]nm |  [0.3 0.5]"},
	{"nm,Dark,Reference,oak,ash\n400,1,9,3,4\n401,1,8,5,6\n", "[400 401]nm | oak [3 5] | ash [4 6]"},
	{"nm,White reference,oak\n400,9,3\n401,8,5\n", "[400 401]nm | oak [3 5]"},
	{"nm,red,white\n400,9,3\n401,8,5\n", "[400 401]nm | red [9 8] | white [3 5]"},
	{"nm,Reference,Sample 1,Sample 2\n400,9,3,1\n401,8,5,2\n", "[400 401]nm | Reference [9 8] | Sample 1 [3 5] | Sample 2 [1 2]"},
	{"nm,Sample A,Sample B\n400,9,3\n401,8,5\n", "[400 401]nm | Sample A [9 8] | Sample B [3 5]"},
	{"Wavelength,oak,ash\nnm,%R,%R\n400,9,3\n401,8,5\n", "[400 401]nmreflectance% | oak [9 8] | ash [3 5]"},
	{"Wavelength nm.,Abs.\n400,0.3\n401,0.5\n", "[400 401]nmabsorbance |  [0.3 0.5]"},
	{"Wavelength,A101,A102\n400,9,3\n401,8,5\n", "[400 401]nm | A101 [9 8] | A102 [3 5]"},
	{"Wavelength (nm),400,401\noak,9,3\n", "[400 401]nm | oak Wavelength (nm)=oak [9 3]"},
	{"n,nm_950,nm_975\n101,1.5,2\n102,3,4\n", "[950 975]nm | 1 n=101 [1.5 2] | 2 n=102 [3 4]"},
	{"id,NIR.900.nm,NIR.902.nm\na,1,2\n", "[900 902]nm | a [1 2]"},
	{"id,wl_950.5,wl_975\na,1,2\n", "[950.5 975]nm | a [1 2]"},
	{"id,wn4000cm-1,wn3998cm-1\na,1,2\n", "[4000 3998]cm-1 | a [1 2]"},
	{"id,spc.1100,spc.1102,fat\na,1,2,3\n", "[1100 1102] | a fat=3 [1 2]"},
	{"id,PC1,PC2,yield2023,yield2024\na,1,2,3,4\n", "[] | a PC1=1 PC2=2 yield2023=3 yield2024=4 []"},
	{
		"\"\",\"Sample ID\",\"kind\",\"X400\"\n\"1\",\"B-1\",NA,0.5\n\"2\",NA,\"Na\",NA\n",
		"[400] | B-1 Sample ID=B-1 kind= [0.5] | line 3 Sample ID= kind=Na [NaN]",
	},
	{"id,wet,400,401,402\na,#N/A,,nan,1\nb,7,#N/A,NaN,\n", "[400 401 402] | a wet= [NaN NaN 1] | b wet=7 [NaN NaN NaN]"},
	{"nm,a,b\n400,NA,\n401,2,\n402,NA,3\n", "[400 401 402]nm | a [NaN 2 NaN] | b [NaN NaN 3]"},
}

func TestExportsAndHeadings(t *testing.T) {
	for _, c := range exported {
		wantTable(t, c.text, c.want)
		wantTable(t, strings.ReplaceAll(c.text, "\n", "\r\n"), c.want)
	}
}

func TestOnlyTheSamplesSeriesIsRead(t *testing.T) {
	header := "sample_id"
	types := "unicode"
	values := "B-1"
	for i, prefix := range []string{"wr_raw_", "spectrum_", "sample_raw_"} {
		for k := range longRun {
			header += fmt.Sprint(",", prefix, 740+k)
			types += ",float"
			values += fmt.Sprint(",", i)
		}
	}
	wantTable(t, header+"\n"+types+"\n"+values+"\n", "[740 741 742 743 744 745 746 747 748 749] | B-1 sample_id=B-1 [1 1 1 1 1 1 1 1 1 1]")
}

func TestExportsThatAreRefused(t *testing.T) {
	const ocean = ">>>>>Begin Spectral Data<<<<<\n400\t1\n401\t2\n"
	for text, want := range map[string]string{
		"XAxis mode: Raman Shifts\n" + ocean:                                                    "Raman",
		"XUNITS,NANOMETERS\nYUNITS,ABSORBANCE\nY2UNITS,HT[V]\nXYDATA\n200,1.5,300\n201,2,310\n": "several signals",
		"XAxis mode: Pixels\n" + ocean:                                                          "Pixels",
		"Number of Pixels in Spectrum: 3\n" + ocean:                                             "declares 3 points but holds 2",
		ocean + "oops\n403\t4\n":                                                                "line 4",
		">>>>>Begin Spectral Data<<<<<\n":                                                       "no columns of values",
		"XUNITS,Time [sec]\nYUNITS,ABSORBANCE\nXYDATA\n100,1\n101,2\n":                          "Time",
		"XUNITS,NANOMETERS\nYUNITS,CD[mdeg]\nXYDATA\n200,1\n201,2\n":                            "circular dichroism",
		"/*** Spectra Vista SIG Data ***/\ndata=\n400 1 2\n401 1 2\n":                           "3 columns",
		"/*** Spectra Vista SIG Data ***/\ndata=\n400 1 2 3\n401 1 2 3\n40 1 2 3\n":             "40 follows 401",
		"Data:\nWvl\tNorm. DN (Ref.)\n350\t1\n351\t2\n":                                         "no sample",
		"#Laser (nm)=\t532\n400\t1\n401\t2\n":                                                   "Raman",
		"Pixel,Wavelength,Raman Shift,Dark\n0,800,240,1\n1,801,250,1\n":                         "Raman",
		"X-Axis,a\nrel. 1/cm,CCD cts\n400,1\n401,2\n":                                           "Raman",
		"Raman shift (cm-1),400,401\na,1,2\n":                                                   "Raman",
		"X Units: nm\ncm-1,A\n400,1\n401,2\n":                                                   "two units",
		"Y Units: %T\nnm,Abs\n400,1\n401,2\n":                                                   "both transmittance% and absorbance",
		"nm,dark,white,milk\n400,1,2,3\n401,1,2,3\n":                                            "could be a sample or the white reference",
		"Wavelength (\xb5m),y\n0.4,1\n0.5,2\n":                                                  "not UTF-8",
	} {
		if file, err := Parse("f", []byte(text)); err == nil {
			t.Errorf("%q reads as %s", text, describe(file.Tables[0]))
		} else if !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}

func FuzzExports(f *testing.F) {
	for _, c := range exported {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Parse("f", data)
		if err == nil && len(file.Tables[0].Rows[0].Y) != file.Tables[0].Axis.Len() {
			t.Errorf("got %s", describe(file.Tables[0]))
		}
	})
}
