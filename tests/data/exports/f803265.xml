<?xml version="1.0" encoding="UTF-8"?>
<mtf>
  <conceptGrp>
    <concept>1</concept>
    <descripGrp>
      <descrip type="concept key">tb80a807ab08c464-4cd99c</descrip>
    </descripGrp>
    <languageGrp>
      <language type="English" lang="EN"></language>
      <termGrp>
        <term>hub</term>
        <descripGrp>
          <descrip type="Status">preferred</descrip>
        </descripGrp>
      </termGrp>
      <termGrp>
        <term>boss</term>
        <descripGrp>
          <descrip type="Status">forbidden</descrip>
        </descripGrp>
      </termGrp>
    </languageGrp>
    <languageGrp>
      <language type="French" lang="FR"></language>
      <descripGrp>
        <descrip type="definition:fr">Le centre.</descrip>
      </descripGrp>
      <termGrp>
        <term>moyeu</term>
      </termGrp>
    </languageGrp>
  </conceptGrp>
  <conceptGrp>
    <concept>2</concept>
    <descripGrp>
      <descrip type="termbridge id">r875486f66fde</descrip>
    </descripGrp>
    <descripGrp>
      <descrip type="concept key">tbf55c67244100b1-dff0ce</descrip>
    </descripGrp>
    <languageGrp>
      <language type="English" lang="EN"></language>
      <termGrp>
        <term>yaw</term>
        <descripGrp>
          <descrip type="Status">preferred</descrip>
        </descripGrp>
      </termGrp>
    </languageGrp>
    <languageGrp>
      <language type="French" lang="FR"></language>
      <termGrp>
        <term>lacet</term>
        <descripGrp>
          <descrip type="Status">preferred</descrip>
        </descripGrp>
        <descripGrp>
          <descrip type="reviewed by">Ada</descrip>
        </descripGrp>
        <descripGrp>
          <descrip type="reviewed on">2026-12-31</descrip>
        </descripGrp>
      </termGrp>
    </languageGrp>
  </conceptGrp>
  <conceptGrp>
    <concept>3</concept>
    <languageGrp>
      <language type="French" lang="FR"></language>
      <termGrp>
        <term>pale</term>
      </termGrp>
    </languageGrp>
  </conceptGrp>
</mtf>
