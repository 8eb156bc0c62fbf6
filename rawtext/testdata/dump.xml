<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="fa">
  <siteinfo>
    <namespaces>
      <namespace key="0" />
      <namespace key="6">دوتنه</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>شیراز</title>
    <ns>0</ns>
    <revision><text>متن کهنه</text></revision>
    <revision>
      <text xml:space="preserve">{{جعبه|نام=شیراز}}
[[دوتنه:باغ.jpg|بندانگشتی|یک باغ]]
'''شیراز''' مرکز [[استان فارس|فارس]] است.&lt;ref&gt;سرشماری&lt;/ref&gt; باغ دارد.

حافظ &amp;amp; سعدی
[[رده:شهرها]]</text>
    </revision>
  </page>
  <page>
    <title>شهر راز</title>
    <ns>0</ns>
    <redirect title="شیراز" />
    <revision><text>به شیراز بروید</text></revision>
  </page>
  <page>
    <title>شهر گل</title>
    <ns>0</ns>
    <revision><text>#تغییرمسیر [[شیراز]]</text></revision>
  </page>
  <page>
    <title>بحث:شیراز</title>
    <ns>1</ns>
    <revision><text>یک گفتگو</text></revision>
  </page>
  <page>
    <title>تبریز</title>
    <ns>0</ns>
    <revision><text>تبریز سرد است.</text></revision>
  </page>
</mediawiki>
